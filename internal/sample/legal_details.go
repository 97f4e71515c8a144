package sample

import (
	"fmt"

	"surtido/store/catalog"
)

// The company is invented. Its tax ids only have the right shape and check digit.
var legalDetails = []catalog.CompanyChange{
	registered("CO", "Distribuidora El Cóndor S.A.S.", "900.555.010-0", "Calle 17 # 68-40, Bogotá", "+57 601 555 0100"),
	registered("MX", "Distribuidora El Cóndor, S.A. de C.V.", "DCO0101015X5", "Av. Ceylán 550, Azcapotzalco, Ciudad de México", "+52 55 5555 0100"),
	registered("PE", "Distribuidora El Cóndor S.A.C.", "20555010002", "Av. Argentina 2450, Lima", "+51 1 555 0100"),
	registered("EC", "Distribuidora El Cóndor Cía. Ltda.", "1795550100001", "Av. Galo Plaza Lasso N55-10, Quito", "+593 2 555 0100"),
	registered("CL", "Distribuidora El Cóndor SpA", "76.555.010-6", "Av. Carrascal 5550, Santiago", "+56 2 2555 0100"),
}

func registered(country, name, taxID, address, phone string) catalog.CompanyChange {
	return catalog.CompanyChange{Company: catalog.Company{
		Country: country, LegalName: name, TaxID: taxID, Address: address, Phone: phone,
		Footer: "Gracias por su compra. Revise la mercancía al recibirla y cite el número de este documento al pagar.",
	}}
}

// Shops have personal ids, less the last character.
var personalIDs = map[string]string{"CO": "52.555.%02d", "MX": "XEXA800101%02d", "PE": "45555%02d", "EC": "1755501%02d", "CL": "15.555.0%02d-"}

// taxID ends an id with the first character that passes for its check digit.
func (m market) taxID(number int) (id string) {
	for _, last := range "0123456789K" {
		if id = fmt.Sprintf(personalIDs[m.country], number%100) + string(last); catalog.TaxIDDoubt(m.country, id) == nil {
			break
		}
	}
	return id
}
