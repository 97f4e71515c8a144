package orderlog

// Latest selects, newest first, the orders that stand among the last 30 of a shop s. Sorted as a range, they
// can be read only from orders_shop: by id alone, the planner might walk back through every shop's orders.
const Latest = `
	SELECT * FROM (
		SELECT * FROM orders WHERE shop_id BETWEEN s.id AND s.id ORDER BY shop_id DESC, id DESC LIMIT 30) latest
	WHERE (SELECT status FROM order_states WHERE order_id = latest.id) <> 'cancelled' ORDER BY shop_id DESC, id DESC`
