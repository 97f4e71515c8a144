package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"surtido/store/catalog"
)

var (
	shopNames = []string{
		"La Esquina", "Doña Rosa", "El Progreso", "San Martín", "Los Andes", "La Económica", "Don Chepe", "El Vecino", "Santa Lucía",
		"La Esperanza", "Mi Barrio", "El Trébol", "Las Palmas", "Los Hermanos", "La Abuela", "El Portal", "Tres Estrellas", "Doña Inés",
		"El Buen Precio", "La Colmena", "Villa Nueva", "El Ahorro", "San Andrés", "La Canasta", "Don Ramón", "El Mirador", "Los Pinos",
	}
	givenNames = []string{
		"Camila", "Andrés", "Valentina", "Julián", "Lucía", "Mateo", "Daniela", "Sebastián", "Ximena", "Óscar", "Paola", "Hernán",
		"Marcela", "Iván", "Rocío", "Diego", "Natalia", "Tomás",
	}
	surnames = []string{
		"Rojas", "Muñoz", "Quispe", "Herrera", "Cárdenas", "Paredes", "Salazar", "Fuentes", "Zambrano", "Ibáñez", "Montoya", "Vargas",
		"Aguilar", "Peña", "Cedeño", "Navarro",
	}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func personName(random *rand.Rand) string {
	return pick(random, givenNames) + " " + pick(random, surnames)
}

func (m market) phoneNumber(random *rand.Rand) string {
	return strings.Map(func(r rune) rune {
		if r == '#' {
			return '0' + random.Int32N(10)
		}
		return r
	}, m.phone)
}

// newShops makes a vendor's round: each shop is visited twice a week, and every third buys on credit.
func (m market) newShops(random *rand.Rand, c city, vendor string, firstNumber, count int) []catalog.ShopChange {
	near := func(degrees float64) catalog.Optional[*float64] {
		return catalog.Set(new(math.Round((degrees+(random.Float64()-0.5)*0.02)*1e5) / 1e5))
	}
	var shops []catalog.ShopChange
	for i, name := range random.Perm(len(shopNames))[:count] {
		day := time.Monday + time.Weekday(i%3)
		shop := catalog.ShopChange{
			Code:       fmt.Sprintf("%s-%03d", c.code, firstNumber+i),
			Name:       catalog.Set(pick(random, m.shopKinds) + " " + shopNames[name]),
			Warehouse:  catalog.Set(c.code),
			Vendor:     catalog.Set(vendor),
			TaxID:      catalog.Set(m.taxID(firstNumber + i)),
			Phone:      catalog.Set(m.phoneNumber(random)),
			Address:    catalog.Set(fmt.Sprintf(m.address, pick(random, m.streets), 10+random.IntN(140), 1+random.IntN(40)) + ", " + c.name),
			VisitDays:  catalog.Set(catalog.Weekdays(0).With(day).With(day + 3)),
			VisitOrder: catalog.Set(int64(i/3 + 1)),
			Latitude:   near(c.latitude),
			Longitude:  near(c.longitude),
		}
		if i%3 == 0 {
			shop.CreditLimit = catalog.Set(new(m.amount(float64(2000 + 500*random.IntN(4)))))
			shop.TermsDays = catalog.Set(pick(random, []int64{8, 15, 30}))
		}
		shops = append(shops, shop)
	}
	return shops
}
