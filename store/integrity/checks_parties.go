package integrity

var partyChecks = []check{
	query("each invoice and credit note names the company of its country, and each invoice its own shop", `
		SELECT d.number FROM documents d JOIN orders o ON o.id = d.order_id JOIN warehouses w ON w.id = d.warehouse_id
		LEFT JOIN company_details c ON (c.country, c.id) = (w.country, d.company_details_id)
		LEFT JOIN shop_details s ON (s.shop_id, s.id) = (o.shop_id, d.shop_details_id)
		WHERE (c.id IS NOT NULL, s.id IS NOT NULL) <> (d.kind <> 'dispatch_order', d.kind = 'invoice')`),
	query("the details that the next document would carry are the current ones", `
		SELECT 'shop ' || s.code FROM shops s
		LEFT JOIN (SELECT DISTINCT ON (shop_id) * FROM shop_details ORDER BY shop_id, id DESC) d ON d.shop_id = s.id
		WHERE (s.name, s.tax_id, s.address, s.phone) IS DISTINCT FROM (d.name, d.tax_id, d.address, d.phone)
		UNION ALL
		SELECT 'the company in ' || country FROM companies c
		LEFT JOIN (SELECT DISTINCT ON (country) * FROM company_details ORDER BY country, id DESC) d USING (country)
		WHERE (c.legal_name, c.tax_id, c.address, c.phone, c.footer) IS DISTINCT FROM (d.legal_name, d.tax_id, d.address, d.phone, d.footer)`),
}
