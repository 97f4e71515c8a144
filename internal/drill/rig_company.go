package drill

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	warehouseCount = 30
	productCount   = 200
	// spareCount is how many vendors, products and members of staff are kept for the drills' cases.
	spareCount   = 800
	openingStock = 1_000_000

	adminLogin = "admin"
	// The spare shops and products are all in this warehouse, as is the first vendor's shop.
	spareWarehouse = "W0"
)

var countries = []string{"CO", "MX", "PE", "EC", "CL"}

// A vendor's login is also the code of their one shop.
func loadVendor(i int) string   { return fmt.Sprintf("V%04d", i) }
func loadProduct(i int) string  { return fmt.Sprintf("P%04d", i) }
func warehouseOf(i int) string  { return fmt.Sprint("W", i%warehouseCount) }
func spareVendor(i int) string  { return fmt.Sprintf("X%04d", i) }
func spareProduct(i int) string { return fmt.Sprintf("Y%04d", i) }
func spareStaff(i int) string   { return fmt.Sprintf("Z%04d", i) }

func (r *rig) takeVendor() string  { return spareVendor(int(r.vendorsTaken.Add(1))) }
func (r *rig) takeProduct() string { return spareProduct(int(r.productsTaken.Add(1))) }
func (r *rig) takeStaff() string   { return spareStaff(int(r.staffTaken.Add(1))) }

// population is how many vendors the background load comes from. Each costs a password hash to enrol.
func (r *rig) population() int {
	if r.layout != single {
		return pick(r.options, 20, 200)
	}
	return pick(r.options, 60, 2000)
}

// importCompany loads the company as an operator would, and issues each vendor's code.
func (r *rig) importCompany(ctx context.Context) error {
	files := map[string]*strings.Builder{}
	add := func(kind, format string, args ...any) { fmt.Fprintf(files[kind], format+"\n", args...) }
	kinds := [][2]string{
		{"warehouses", "code,name,country"}, {"products", "sku,name"}, {"prices", "sku,country,price"},
		{"stock", "warehouse,sku,quantity"}, {"users", "login,name,role"}, {"shops", "code,name,warehouse,vendor"},
	}
	for _, kind := range kinds {
		files[kind[0]] = &strings.Builder{}
		add(kind[0], "%s", kind[1])
	}
	var vendors []string
	addVendor := func(login, warehouse string) {
		vendors = append(vendors, login)
		add("users", "%s,Vendor %[1]s,vendor", login)
		add("shops", "%s,Shop %[1]s,%s,%[1]s", login, warehouse)
	}
	addProduct := func(sku string, warehouses int) {
		add("products", "%s,Product %[1]s", sku)
		for i := range warehouses {
			add("stock", "%s,%s,%d", warehouseOf(i), sku, openingStock)
			if i < len(countries) {
				add("prices", "%s,%s,1250", sku, countries[i])
			}
		}
	}

	add("users", "%s,Admin,admin", adminLogin)
	for i := range warehouseCount {
		add("warehouses", "%s,Warehouse %[1]s,%s", warehouseOf(i), countries[i%len(countries)])
	}
	for i := range productCount {
		addProduct(loadProduct(i), warehouseCount)
	}
	for i := range r.population() {
		addVendor(loadVendor(i), warehouseOf(i))
	}
	for i := 1; i <= spareCount; i++ {
		addVendor(spareVendor(i), spareWarehouse)
		addProduct(spareProduct(i), 1)
		add("users", "%s,Staff %[1]s,admin", spareStaff(i))
	}

	for _, kind := range kinds {
		path := filepath.Join(r.folder, kind[0]+".csv")
		if err := os.WriteFile(path, []byte(files[kind[0]].String()), 0o600); err != nil {
			return err
		}
		if _, err := r.surtido(ctx, "import", kind[0], path); err != nil {
			return err
		}
	}
	var err error
	r.codes, err = r.issueCodes(ctx, vendors...)
	return err
}

// issueCodes gives a one-time code for each login.
func (r *rig) issueCodes(ctx context.Context, logins ...string) (map[string]string, error) {
	output, err := r.surtido(ctx, append([]string{"user", "code"}, logins...)...)
	codes := map[string]string{}
	for line := range strings.Lines(output) {
		code, login, _ := strings.Cut(strings.TrimSpace(line), "\t")
		codes[login] = code
	}
	return codes, err
}
