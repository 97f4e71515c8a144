package workers_test

import (
	"strings"
	"testing"

	"surtido/store/storetest"
	"surtido/workers"
)

func TestWorkersFoldSalesAndAlertOfBooksThatDiffer(t *testing.T) {
	t.Parallel()
	s, server := newSite(t), newMailServer(t)
	s.Ready("T1", storetest.Units("A", 1))
	s.Exec(`SET LOCAL session_replication_role = replica; UPDATE orders SET placed_at = placed_at - interval '2 days';
		UPDATE order_events SET at = at - interval '2 days'; UPDATE documents SET net = net + 1 WHERE kind = 'invoice'`)
	mailer, err := workers.NewMailer("smtp+plain://"+server.address, "surtido@example.com", "ana@example.com")
	s.Must(err)
	s.start(workers.Options{Mailer: mailer})
	s.Must(s.Reports.ReconcileDue(t.Context()))

	s.alerts.Await(1, "reconciliation.differs")
	s.awaitNumber(0, `SELECT count(*) FROM outbox WHERE work = 'reconciliation.mail'`)
	if text := <-server.mail; !strings.Contains(text, "Las cuentas no cuadran") || !strings.Contains(text, "(1): F-LIM-") {
		t.Errorf("the mail says %s", text)
	}
	s.awaitNumber(1, `SELECT sign(count(*))::int FROM rollups`)
	s.Exec(`SET LOCAL session_replication_role = replica; UPDATE documents SET net = net - 1 WHERE kind = 'invoice'; UPDATE verdicts SET at = '2000-01-01'`)
}
