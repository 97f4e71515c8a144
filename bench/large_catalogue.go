package main

import (
	"fmt"
	"strings"
)

const (
	largeProducts  = 20_000
	vendors        = 2000
	shopsPerVendor = 50
	largeShops     = vendors * shopsPerVendor
	shopkeepers    = 20_000
	// busyShop, S1-21, places one order in a hundred. Its vendor is vendor0, and its shopkeeper keeper21.
	busyShop = 21
)

var (
	goods = strings.Fields(`Aceite Arroz Atún Avena Azúcar Café Caramelos Cerveza Champú Chocolate Detergente Fideos Galletas Gaseosa Harina
		Jabón Jugo Leche Lejía Lentejas Mantequilla Mayonesa Pañales Sal Yogur`)
	brands = strings.Fields(`Andino Brisa Cóndor Delicia Estrella Familiar Girasol Hogar Inti Jardín Kantu Lucero Montaña Norteño Oriente
		Pacífico Quilla Rocío Selva Trigal`)
	trades   = strings.Fields(`Bodega Abarrotes Minimarket Tienda Comercial`)
	names    = strings.Fields(`Ana Beto Carmen Diego Elena Félix Gloria Hugo Inés Jorge Lucía Mario Nora Óscar Pilar Raúl Rosa Sergio Teresa`)
	surnames = strings.Fields(`Castro Chávez Díaz Flores García Huamán López Mamani Mendoza Quispe Ramos Rojas Sánchez Torres Vargas Vega Zapata`)
	roles    = strings.Fields(`viewer warehouse support manager security admin`)
)

func productName(product int) string {
	return fmt.Sprintf("%s %s %d g", goods[product%len(goods)], brands[product/len(goods)%len(brands)], 50+product/500*25)
}

func personName(i int) string { return names[i%len(names)] + " " + surnames[i%len(surnames)] }

// shopCode names shops as the small company does, so that the same orders can be placed in both.
func shopCode(shop int) string {
	vendor := shop / shopsPerVendor
	return fmt.Sprintf("S%d-%d", vendor%warehouses+1, vendor/warehouses*shopsPerVendor+shop%shopsPerVendor)
}

// termsOf gives 30 days to a third of the shops, none of which is among those that the load orders for.
func termsOf(shop int) int {
	if shop%shopsPerVendor > shopsPerWarehouse-1 && shop%2 == 1 {
		return 30
	}
	return 0
}

var largeCatalogue = []file{
	warehouseFile,
	// Lists that are narrowed to nothing are the ones that read furthest.
	{"warehouses", "code,name,country", 1, func(int) string { return "NEW,New warehouse,CL" }},
	{"users", "login,name,role,country", 1, func(int) string { return "newcomer,Newcomer,manager,CL" }},
	{"products", "sku,name,barcode,units_per_case,category", largeProducts, func(i int) string {
		return fmt.Sprintf("P%d,%s,775%010d,12,%s", i+1, productName(i+1), i*7919, goods[(i+1)%len(goods)])
	}},
	priceFile(largeProducts),
	buyerFile,
	{"users", "login,name,role", len(roles), func(i int) string { return fmt.Sprintf("%s,%s,%[1]s", roles[i], personName(i)) }},
	{"users", "login,name,role,country", vendors, func(i int) string { return fmt.Sprintf("vendor%d,%s,vendor,PE", i, personName(i)) }},
	{"shops", "code,name,warehouse,vendor,tax_id,phone,address,terms_days,credit_limit,visit_days,visit_order", largeShops, func(i int) string {
		vendor, limit := i/shopsPerVendor, ""
		if termsOf(i) > 0 {
			limit = "10000000"
		}
		return fmt.Sprintf("%s,%s %s,W%d,vendor%d,,9%08d,Avenida %s %d,%d,%s,%d,%d", shopCode(i), trades[i%len(trades)], personName(i),
			vendor%warehouses+1, vendor, i*991, surnames[i/7%len(surnames)], 100+i%900, termsOf(i), limit, 1+i%7, i%shopsPerVendor)
	}},
	{"users", "login,name,role,shop", shopkeepers, func(i int) string {
		return fmt.Sprintf("keeper%d,%s,shopkeeper,%s", i, personName(i), shopCode(i))
	}},
}
