package catalog_test

import (
	"strings"
	"testing"

	"surtido/store/catalog"
)

func TestTaxIDDoubts(t *testing.T) {
	t.Parallel()
	for want, ids := range map[string][]string{
		"": {
			"CO:", "CO:800.197.268-4", "CO:8001972684", "CO:800197268", "CO:1.020.345.678", "MX:MAB9307148T4", "MX:mab-930714-8t5",
			"MX:GODE561231HDFRRN09", "PE:20512333797", "PE:45678912", "EC:1792060346001", "EC:1793213150001", "EC:1710034065",
			"CL:76.086.428-5", "CL:10.000.013-k",
		},
		"catalog.tax_id_digit": {"CO:800.197.268-5", "CO:8001972685", "PE:20512333798", "CL:76.086.428-K", "CL:76.086.482-5"},
		"catalog.tax_id_shape": {"CO:pendiente", "CO:-", "MX:20512333797", "PE:2051233379", "EC:179206034600", "CL:K", "CL:\x00\xff"},
	} {
		for _, each := range ids {
			country, id, _ := strings.Cut(each, ":")
			got := ""
			if doubt := catalog.TaxIDDoubt(country, id); doubt != nil {
				got = doubt.Key
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", each, got, want)
			}
		}
	}
}
