package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"surtido/store/catalog"
)

// taxClass groups products that a country may tax below its standard rate.
type taxClass int

const (
	standard taxClass = iota
	staple
	pantry
	food
)

// line is a kind of product, sold under each of its category's brands and in each size.
type line struct {
	name    string
	tax     taxClass
	dollars float64 // of the first size; each later one costs 85% more
	perCase int64   // of the first size; later ones come in half as many
	sizes   string
}

// The brands are invented.
var categories = []struct {
	prefix, name string
	brands       []string
	lines        []line
}{
	{"GRA", "Granos y harinas", []string{"Doña Espiga", "Valle Manso", "El Trillador"}, []line{
		{"Arroz", staple, 0.55, 24, "500 g|1 kg"}, {"Fríjol rojo", staple, 1.20, 24, "500 g|1 kg"},
		{"Lenteja", staple, 0.90, 24, "500 g"}, {"Garbanzo", staple, 1.00, 24, "500 g"},
		{"Harina de maíz", pantry, 0.55, 20, "500 g|1 kg"}, {"Harina de trigo", pantry, 0.50, 20, "500 g|1 kg"},
		{"Avena en hojuelas", pantry, 0.70, 24, "250 g|500 g"}, {"Espagueti", pantry, 0.45, 24, "250 g|500 g"},
	}},
	{"DES", "Despensa", []string{"Fogón Alto", "La Cucharona", "Tía Remedios"}, []line{
		{"Aceite de girasol", food, 1.50, 24, "500 ml|1 L"}, {"Azúcar blanca", pantry, 0.55, 20, "500 g|1 kg"},
		{"Sal refinada", staple, 0.30, 20, "500 g|1 kg"}, {"Atún en agua", food, 0.85, 48, "80 g|160 g"},
		{"Sardinas en tomate", food, 1.40, 24, "425 g"}, {"Mayonesa", food, 1.10, 24, "200 g|400 g"},
		{"Salsa de tomate", food, 0.90, 24, "200 g|400 g"}, {"Ají picante", food, 0.80, 24, "100 ml"},
		{"Caldo de gallina", food, 0.75, 48, "8 cubos"},
	}},
	{"CAF", "Café y desayuno", []string{"Cerro Niebla", "Madrugón"}, []line{
		{"Café molido", pantry, 2.60, 24, "250 g|500 g"}, {"Café instantáneo", pantry, 1.90, 24, "50 g|100 g"},
		{"Chocolate de mesa", pantry, 1.60, 24, "250 g|500 g"}, {"Té de manzanilla", food, 0.85, 24, "20 sobres"},
		{"Hojuelas de maíz", food, 1.50, 12, "200 g|400 g"}, {"Mermelada de mora", food, 1.20, 12, "200 g"},
	}},
	{"LAC", "Lácteos", []string{"Vaca Serena", "Prado Lindo"}, []line{
		{"Leche entera", staple, 0.55, 24, "500 ml|1 L"}, {"Leche deslactosada", staple, 1.15, 12, "1 L"},
		{"Leche en polvo", staple, 1.80, 24, "200 g|400 g"}, {"Leche condensada", food, 1.60, 24, "395 g"},
		{"Crema de leche", food, 0.95, 24, "200 ml"}, {"Margarina", food, 0.70, 24, "125 g|250 g"},
	}},
	{"BEB", "Bebidas", []string{"Burbujal", "Río Fresco", "Tucanazo"}, []line{
		{"Agua sin gas", standard, 0.30, 24, "600 ml|1,5 L"}, {"Agua con gas", standard, 0.40, 24, "600 ml"},
		{"Refresco de cola", standard, 0.50, 24, "400 ml|1,5 L"}, {"Refresco de naranja", standard, 0.45, 24, "400 ml|1,5 L"},
		{"Jugo de mango", standard, 0.40, 24, "250 ml|500 ml"}, {"Néctar de durazno", standard, 1.10, 12, "1 L"},
		{"Té frío de limón", standard, 0.60, 12, "500 ml"},
	}},
	{"GAL", "Galletas y dulces", []string{"Crocantín", "Ñam Ñandú", "Recreo Feliz"}, []line{
		{"Galletas de soda", food, 0.50, 24, "110 g|220 g"}, {"Galletas de vainilla", food, 0.30, 48, "36 g|72 g"},
		{"Papas fritas", food, 0.40, 48, "30 g|65 g"}, {"Maní salado", food, 0.35, 48, "50 g"},
		{"Chips de plátano", food, 0.45, 48, "45 g"}, {"Barra de chocolate", food, 0.45, 36, "30 g|60 g"},
		{"Gomitas de fruta", food, 0.50, 24, "80 g"},
	}},
	{"HOG", "Aseo del hogar", []string{"Relumbre", "Casa Nítida", "Espumín"}, []line{
		{"Detergente en polvo", standard, 1.10, 24, "500 g|1 kg"}, {"Lavaplatos", standard, 0.75, 24, "250 g|500 g"},
		{"Blanqueador", standard, 0.45, 24, "500 ml|1 L"}, {"Limpiapisos lavanda", standard, 1.20, 12, "1 L"},
		{"Suavizante", standard, 1.70, 12, "850 ml"}, {"Bolsas de basura", standard, 0.70, 24, "10 un."},
		{"Servilletas", standard, 0.60, 24, "100 un."},
	}},
	{"PER", "Cuidado personal", []string{"Brisalba", "Nube Tibia"}, []line{
		{"Papel higiénico", standard, 1.40, 12, "4 rollos|8 rollos"}, {"Jabón de tocador", standard, 0.60, 48, "110 g"},
		{"Champú", standard, 1.80, 12, "200 ml|400 ml"}, {"Crema dental", standard, 0.90, 24, "50 ml|100 ml"},
		{"Desodorante", standard, 2.00, 12, "50 ml"}, {"Pañales talla M", standard, 2.90, 12, "10 un.|20 un."},
	}},
}

type product struct {
	catalog.ProductChange
	tax     taxClass
	dollars float64
}

func newProducts(random *rand.Rand) []product {
	var products []product
	for _, category := range categories {
		first := len(products)
		for _, l := range category.lines {
			for _, brand := range category.brands {
				dollars, perCase := l.dollars*(0.88+0.3*random.Float64()), l.perCase
				for size := range strings.SplitSeq(l.sizes, "|") {
					products = append(products, product{catalog.ProductChange{
						SKU:          fmt.Sprintf("%s%03d", category.prefix, len(products)-first+1),
						Name:         catalog.Set(l.name + " " + brand + " " + size),
						Barcode:      catalog.Set(barcode(len(products) + 1)),
						UnitsPerCase: catalog.Set(perCase),
						Category:     catalog.Set(category.name),
					}, l.tax, dollars})
					dollars, perCase = dollars*1.85, l.perCase/2
				}
			}
		}
	}
	return products
}

// barcode is an EAN-13 in the range kept for a company's own use, so it is no real product's.
func barcode(item int) string {
	digits, sum := fmt.Sprintf("2004700%05d", item), 0
	for i, digit := range digits {
		sum += int(digit-'0') * (1 + 2*(i%2))
	}
	return fmt.Sprint(digits, (10-sum%10)%10)
}

func (p product) price(m market) catalog.PriceChange {
	change := catalog.PriceChange{SKU: p.SKU, Country: m.country, Price: m.amount(p.dollars)}
	if rate, reduced := m.taxRates[p.tax]; reduced {
		change.TaxRate = catalog.Set(&rate)
	}
	return change
}

func (m market) amount(dollars float64) int64 {
	return int64(math.Round(dollars*m.perDollar/float64(m.step))) * m.step
}
