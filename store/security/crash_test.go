package security_test

import (
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/security"
)

// Each lock stops the reaction at one step, where its process is killed. Another takes it from there.
func TestTheReactionSurvivesAKillAtEveryStep(t *testing.T) {
	f := open(t)
	receiver, installation := testenv.NewReceiver(t), testenv.NewPrivateInstallation(t)
	installation.DatabaseURL, installation.RedisURL = f.URL, testenv.Redis(t)
	installation.Env = []string{"SURTIDO_ALERT_URL=" + receiver.URL, "SURTIDO_WEBHOOK_SECRET=" + testenv.WebhookSecret}

	// This store has no bus, so the write is never published: as if its process had died right after the commit.
	order := f.Place(f.demoted("vendor"), "T1", units("A", 7))
	f.RunStages(model.Stages...)

	release := func() {}
	for _, step := range []struct{ lock, reached string }{
		{`LOCK verdicts IN EXCLUSIVE MODE`, `INSERT INTO verdicts`},
		{`SELECT FROM sessions FOR UPDATE`, `UPDATE sessions`},
		{`SELECT FROM users FOR NO KEY UPDATE`, `UPDATE users`},
		{`SELECT FROM order_states FOR UPDATE`, `FROM order_states`},
		{`LOCK alerts IN EXCLUSIVE MODE`, `INSERT INTO alerts`},
	} {
		releaseEarlier := release
		release = f.Hold(step.lock)
		releaseEarlier()
		process := installation.Start("serve", "--roles", "security,relay")
		testenv.Eventually(t, "the reaction waits at "+step.reached, func() bool {
			return f.Number(`SELECT count(*) FROM pg_stat_activity
				WHERE datname = current_database() AND wait_event_type = 'Lock' AND strpos(query, $1) > 0`, step.reached) > 0
		})
		process.Kill()
		// A statement that was on its way could otherwise still commit.
		f.Exec(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
		f.Verify()
	}
	f.want(0, `SELECT count(*) FROM alerts`)
	release()
	installation.Start("serve", "--roles", "security,relay,outbound")

	if told := receiver.Await(1, "security.improper_write")[0].Data; told["user"] != "vendor" || told["reversal"] != "done" {
		t.Errorf("the receiver was told %v", told)
	}
	f.wantState(order.JournalID, security.ReversalDone)
	f.wantLevel("A", 100, 0)
	f.want(0, netInvoiced)
	f.want(1, `SELECT count(*) FROM notices`)
	f.want(2, `SELECT count(*) FROM journal WHERE operation IN ('security.contain', 'journal.reverse')`)

	installation.Must("user", "unblock", "--login", "vendor")
	f.want(0, blockedNow)
}
