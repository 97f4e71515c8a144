package main

import (
	"context"
	_ "embed"
	"fmt"
	"log/slog"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

//go:embed peer.sql
var peerSchema string

const peerConnections = 16

// peer is the business work that River and DBOS both run, in this process and with no HTTP.
type peer struct{ pool *pgxpool.Pool }

func openPeer(ctx context.Context, databaseURL string) (peer, error) {
	seed := fmt.Sprintf(`
		INSERT INTO counters SELECT generate_series(1, %d);
		INSERT INTO stock SELECT warehouse, product, %d FROM counters, generate_series(1, %d) product;
		ANALYZE stock, counters`, warehouses, openingStock, products)
	if err := execute(ctx, databaseURL, peerSchema+seed); err != nil {
		return peer{}, err
	}
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		return peer{}, err
	}
	config.MaxConns = peerConnections
	pool, err := pgxpool.NewWithConfig(ctx, config)
	return peer{pool}, err
}

// placing reserves and records an order in one round trip. Short stock leaves units NULL, which aborts it.
func placing(o order) *pgx.Batch {
	batch, total := &pgx.Batch{}, 0
	for _, l := range o.Lines {
		total += 100 * l.Units
		batch.Queue(`WITH reserved AS (UPDATE stock SET reserved = reserved + $4::int
				WHERE warehouse = $2 AND product = $3 AND on_hand - reserved >= $4::int RETURNING 1)
			INSERT INTO order_lines VALUES ($1, $2, $3, (SELECT $4::int FROM reserved))`, o.ID, o.Warehouse, l.Product, l.Units)
	}
	batch.Queue(`INSERT INTO orders (id, warehouse, total) VALUES ($1, $2, $3)`, o.ID, o.Warehouse, total)
	batch.Queue(`INSERT INTO journal (order_id, body) VALUES ($1, $2)`, o.ID, o)
	return batch
}

// stages are one statement each, whose effect happens only if its receipt is new.
var stages = []string{
	`WITH receipt AS (INSERT INTO receipts VALUES ($1, 1) ON CONFLICT DO NOTHING RETURNING 1),
		o AS (SELECT warehouse, total FROM orders WHERE id = $1 AND EXISTS (SELECT FROM receipt)),
		n AS (UPDATE counters SET last = last + 1 WHERE warehouse = (SELECT warehouse FROM o) RETURNING last)
	INSERT INTO invoices SELECT warehouse, last, $1, total FROM o, n`,

	`WITH receipt AS (INSERT INTO receipts VALUES ($1, 2) ON CONFLICT DO NOTHING RETURNING 1),
		l AS (SELECT warehouse, product, units FROM order_lines WHERE order_id = $1 AND EXISTS (SELECT FROM receipt) ORDER BY product LIMIT 3)
	UPDATE stock s SET on_hand = on_hand - units, reserved = reserved - units FROM l WHERE (s.warehouse, s.product) = (l.warehouse, l.product)`,

	`WITH receipt AS (INSERT INTO receipts VALUES ($1, 3) ON CONFLICT DO NOTHING RETURNING 1),
		o AS (UPDATE orders SET status = 'ready' WHERE id = $1 AND EXISTS (SELECT FROM receipt) RETURNING id, warehouse)
	INSERT INTO dispatch_orders (order_id, warehouse) SELECT id, warehouse FROM o`,
}

var peerChecks = map[string]string{
	"all ready":      `SELECT count(*) = @orders AND bool_and(status = 'ready') FROM orders`,
	"three lines":    `SELECT count(*) = 3 * @orders::bigint FROM order_lines`,
	"one journal":    `SELECT count(*) = @orders AND count(DISTINCT order_id) = @orders FROM journal`,
	"three receipts": `SELECT count(*) = 3 * @orders::bigint AND count(DISTINCT order_id) = @orders FROM receipts`,
	"one invoice":    `SELECT count(*) = @orders AND count(DISTINCT order_id) = @orders FROM invoices`,
	"one dispatch":   `SELECT count(*) = @orders AND count(DISTINCT order_id) = @orders FROM dispatch_orders`,
	"gapless numbers": `SELECT bool_and(low = 1 AND high = n) AND (SELECT sum(last) FROM counters) = @orders::bigint
		FROM (SELECT min(number) low, max(number) high, count(*) n FROM invoices GROUP BY warehouse) series`,
	"stock deducted once": `SELECT bool_and(reserved = 0 AND on_hand = @opening::bigint - coalesce(units, 0))
		FROM stock FULL JOIN (SELECT warehouse, product, sum(units) units FROM order_lines GROUP BY 1, 2) l USING (warehouse, product)`,
}

func (p peer) verify(ctx context.Context, orders int64) error {
	for name, check := range peerChecks {
		var holds bool
		if err := p.pool.QueryRow(ctx, check, pgx.NamedArgs{"orders": orders, "opening": openingStock}).Scan(&holds); err != nil {
			return fmt.Errorf("checking %q: %w", name, err)
		}
		if !holds {
			return fmt.Errorf("the check %q failed", name)
		}
	}
	return nil
}

func errorLogger() *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
}
