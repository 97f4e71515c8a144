package integrity_test

import (
	"slices"
	"testing"

	"surtido/store/integrity"
	"surtido/store/storetest"
)

func TestVerifyFindsDamageToTheParties(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.Ready("T1", storetest.Units("A", 1))
	c.Ready("T3", storetest.Units("A", 1))
	c.Verify()
	c.Exec(`SET LOCAL session_replication_role = replica;
		UPDATE documents SET shop_details_id = (SELECT id FROM shop_details WHERE name = 'Minimarket El Sol') WHERE number = 'F-LIM-000001';
		UPDATE documents SET company_details_id = NULL WHERE number = 'F-BOG-000001';
		UPDATE shops SET tax_id = '1' WHERE key = 'T2'; UPDATE companies SET footer = 'x' WHERE country = 'CL';
		ALTER TABLE shop_details DISABLE TRIGGER append_only`)
	findings, err := c.Integrity.Verify(t.Context())
	c.Must(err)
	var found []string
	for _, finding := range integrity.Broken(findings) {
		found = append(found, finding.Examples...)
	}
	if slices.Sort(found); !slices.Equal(found, []string{"F-BOG-000001", "F-LIM-000001", "shop T2", "shop_details", "the company in CL"}) {
		t.Errorf("found %q", found)
	}
}
