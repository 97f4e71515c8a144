package table_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"surtido/internal/table"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// spell writes cents with the given marks, as one file would throughout.
func spell(cents int, sign, group, decimal string, hideZeroCents bool) string {
	whole := strconv.Itoa(cents / 100)
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + group + whole[at:]
	}
	if hideZeroCents && cents%100 == 0 {
		return sign + whole
	}
	return fmt.Sprintf("%s%s%s%02d", sign, whole, decimal, cents%100)
}

// However the same rows are saved, each is read right, under the number a spreadsheet shows. The only other outcome
// allowed is to name a doubt, and only where the file gives reason for one.
func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	t.Parallel()
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		marks := pick(random, [2]string{"", "."}, [2]string{"", ","}, [2]string{".", ","}, [2]string{",", "."}, [2]string{"\u00a0", ","})
		sign, hideZeroCents, order := pick(random, "", "$", "$ ", "COP "), pick(random, true, false), random.Perm(3)
		var rows [][]string
		add := func(cells ...string) {
			rows = append(rows, []string{cells[order[0]], cells[order[1]], cells[order[2]] + pick(random, "", " ")})
		}
		if pick(random, true, false) {
			rows = append(rows, []string{"Lista de precios, enero; 2027"}, nil)
		}
		add(pick(random, "sku", "SKU", "Código"), pick(random, "name", "Nombre", "DESCRIPCION"), pick(random, "Price", "precio_de_venta"))
		var want []string
		for range 1 + random.IntN(8) {
			if random.IntN(4) == 0 {
				rows = append(rows, pick(random, nil, []string{"", "", ""}))
			}
			sku := fmt.Sprintf("%05d", random.IntN(3000))
			name := pick(random, "Arroz", "Café; molido", "Ñame, 1 kg", `Plato 9"`, "Té\nverde", `"Sol" | sal`)
			cents := random.IntN(pick(random, 1000, 100_000, 10_000_000)) * pick(random, 1, 100)
			add(sku, name, spell(cents, sign, marks[0], marks[1], hideZeroCents))
			want = append(want, fmt.Sprintf("%d %s|%s|%d|0", len(rows), sku, strings.ReplaceAll(name, "\n", " "), cents))
		}

		file := save(random, rows)
		got := describe(file, table.Options{})
		for i := range min(len(got), len(want)) {
			if marks[0] == "," && hideZeroCents && strings.Contains(got[i], "cell.ambiguous_number") {
				got[i] = want[i]
			}
		}
		if expect(t, got, want...); t.Failed() {
			t.Fatalf("seed %d: %q", seed, rows)
		}
	}
}

func save(random *rand.Rand, rows [][]string) string {
	if random.IntN(10) == 0 {
		cells := make([][]any, len(rows))
		for i, row := range rows {
			for _, text := range row {
				cells[i] = append(cells[i], text)
			}
		}
		return workbook(cells...)
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma, writer.UseCRLF = pick(random, ',', ';', '\t'), pick(random, true, false)
	must(0, writer.WriteAll(rows))
	return must(pick(random, encodings...).NewEncoder().String(text.String()))
}
