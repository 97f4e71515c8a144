package workers

import (
	"time"

	"surtido/store/reports"
)

// keepReports only asks: what is due follows from what PostgreSQL holds, so any number of processes may.
func (w *Workers) keepReports() {
	w.every(time.Second, "folding reports", w.Store.Reports.FoldIfDue)
	w.every(30*time.Second, "reconciling", w.Store.Reports.ReconcileDue)
}

func (w *Workers) reconciliationMailConsumer() *consumer {
	books := w.Store.Reports
	if w.Mailer == nil {
		return consume("outbound", reports.MailWork, books.DiscardMail)
	}
	return w.call("outbound", reports.MailWork, mailCalls, books.ClaimMail, w.Mailer.send, books.SettleMail)
}
