package sample

import "surtido/store/catalog"

// market is what makes a country's prices, shops and phones look like its own.
type market struct {
	country   string
	perDollar float64 // minor units of its currency
	step      int64   // prices are multiples of this
	taxRates  map[taxClass]int64
	shopKinds []string
	streets   []string
	address   string // of a street and two numbers
	phone     string // each # is a digit
	cities    []city
}

type city struct {
	code, name          string
	latitude, longitude float64
	zone                string // empty: the country's main one
}

// The first city of the first market is home to the users of the one-click sign-in.
var markets = []market{
	{
		country: "CO", perDollar: 400_000, step: 5000, taxRates: map[taxClass]int64{staple: 0, pantry: 500},
		shopKinds: []string{"Tienda", "Minimercado", "Autoservicio", "Granero"},
		streets:   []string{"Calle 13", "Carrera 7", "Calle 45", "Carrera 24", "Diagonal 40", "Calle 72", "Transversal 18"},
		address:   "%s # %d-%d", phone: "+57 31# 555 ####",
		cities: []city{
			{"BOG", "Bogotá", 4.65, -74.10, ""}, {"MDE", "Medellín", 6.25, -75.58, ""},
			{"CLO", "Cali", 3.44, -76.52, ""}, {"BAQ", "Barranquilla", 10.97, -74.81, ""},
			{"BGA", "Bucaramanga", 7.12, -73.12, ""}, {"CTG", "Cartagena", 10.39, -75.49, ""},
			{"PEI", "Pereira", 4.81, -75.70, ""}, {"CUC", "Cúcuta", 7.89, -72.51, ""},
		},
	},
	{
		country: "MX", perDollar: 1900, step: 10, taxRates: map[taxClass]int64{staple: 0, pantry: 0, food: 0},
		shopKinds: []string{"Abarrotes", "Miscelánea", "Minisúper", "Tiendita"},
		streets:   []string{"Av. Juárez", "Calle Hidalgo", "Av. Morelos", "Calle Allende", "Av. Insurgentes", "Calle 5 de Mayo"},
		address:   "%s %d, local %d", phone: "+52 55 555# ####",
		cities: []city{
			{"MEX", "Ciudad de México", 19.42, -99.14, ""}, {"GDL", "Guadalajara", 20.67, -103.35, ""},
			{"MTY", "Monterrey", 25.68, -100.32, "America/Monterrey"}, {"PBC", "Puebla", 19.04, -98.20, ""},
			{"TIJ", "Tijuana", 32.49, -116.98, "America/Tijuana"}, {"MID", "Mérida", 20.97, -89.62, "America/Merida"},
			{"CUN", "Cancún", 21.16, -86.86, "America/Cancun"}, {"HMO", "Hermosillo", 29.08, -110.96, "America/Hermosillo"},
		},
	},
	{
		country: "PE", perDollar: 370, step: 5,
		shopKinds: []string{"Bodega", "Minimarket", "Comercial"},
		streets:   []string{"Av. Grau", "Jr. Ayacucho", "Av. Bolognesi", "Jr. Junín", "Av. Los Incas"},
		address:   "%s %d, int. %d", phone: "+51 955 5## ###",
		cities: []city{
			{"LIM", "Lima", -12.06, -77.03, ""}, {"AQP", "Arequipa", -16.40, -71.54, ""}, {"TRU", "Trujillo", -8.11, -79.03, ""},
			{"CUZ", "Cusco", -13.53, -71.96, ""}, {"PIU", "Piura", -5.19, -80.64, ""},
		},
	},
	{
		country: "EC", perDollar: 100, step: 1, taxRates: map[taxClass]int64{staple: 0, pantry: 0},
		shopKinds: []string{"Víveres", "Despensa", "Micromercado"},
		streets:   []string{"Av. 10 de Agosto", "Calle Sucre", "Av. Amazonas", "Calle Olmedo", "Calle Rocafuerte"},
		address:   "%s %d-%d", phone: "+593 99 555 ####",
		cities: []city{
			{"UIO", "Quito", -0.19, -78.49, ""}, {"GYE", "Guayaquil", -2.18, -79.91, ""},
			{"CUE", "Cuenca", -2.90, -79.00, ""}, {"MEC", "Manta", -0.97, -80.71, ""},
		},
	},
	{
		country: "CL", perDollar: 1000, step: 10,
		shopKinds: []string{"Almacén", "Minimarket", "Provisiones"},
		streets:   []string{"Av. O'Higgins", "Calle Prat", "Av. Matta", "Calle Baquedano", "Los Carrera"},
		address:   "%s %d, local %d", phone: "+56 9 555# ####",
		cities: []city{
			{"SCL", "Santiago", -33.45, -70.66, ""}, {"VAP", "Valparaíso", -33.06, -71.61, ""}, {"CCP", "Concepción", -36.82, -73.04, ""},
			{"ANF", "Antofagasta", -23.63, -70.37, ""}, {"PUQ", "Punta Arenas", -53.15, -70.93, "America/Punta_Arenas"},
		},
	},
}

func (c city) warehouse(country string) catalog.WarehouseChange {
	return catalog.WarehouseChange{Code: c.code, Name: catalog.Set(c.name), Country: catalog.Set(country), TimeZone: catalog.Set(c.zone)}
}
