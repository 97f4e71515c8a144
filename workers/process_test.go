package workers_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
)

// serve runs roles as a real process.
func (s *site) serve(env []string, roles ...string) *testenv.Process {
	s.t.Helper()
	installation := testenv.NewPrivateInstallation(s.t)
	installation.DatabaseURL, installation.RedisURL = s.URL, s.redisURL
	installation.Env = append([]string{
		"SURTIDO_WEBHOOK_SECRET=" + testenv.WebhookSecret, "SURTIDO_ALERT_URL=" + s.alerts.URL, "SURTIDO_LOGISTICS_URL=" + s.logistics.URL,
	}, env...)
	process := installation.Start("serve", "--roles", strings.Join(roles, ","))
	process.Ready()
	return process
}

// trap makes the next transaction that fires the trigger wait there, with all its locks, until it is sprung.
func (s *site) trap(trigger string) (awaitCatch, spring func()) {
	s.Exec(`CREATE FUNCTION trap() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
		BEGIN PERFORM pg_advisory_xact_lock_shared(777); RETURN NULL; END $$; ` + trigger + ` EXECUTE FUNCTION trap()`)
	return func() {
		s.awaitNumber(1, `SELECT count(*) FROM pg_locks WHERE objid = 777 AND objsubid = 1 AND NOT granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
	}, s.Hold(`SELECT pg_advisory_xact_lock(777)`)
}

var faults = map[string]syscall.Signal{"killed": syscall.SIGKILL, "paused": syscall.SIGSTOP}

func TestAStageKilledOrPausedAroundItsCommitHasOneEffect(t *testing.T) {
	t.Parallel()
	for i, stage := range model.Stages {
		// The last write before the round trip that commits. A deduction travels with its COMMIT.
		lastWrite := map[bool]string{true: "DELETE ON outbox", false: "INSERT ON document_series"}[stage == model.StageStock]
		for moment, trigger := range map[string]string{
			"before": `CREATE TRIGGER trap AFTER ` + lastWrite,
			// COMMIT has been sent by now, so it goes through; the process never hears of it, or rings.
			"after": `CREATE CONSTRAINT TRIGGER trap AFTER INSERT ON order_events INITIALLY DEFERRED FOR EACH ROW`,
		} {
			for fault, signal := range faults {
				t.Run(fmt.Sprint(stage, " ", fault, " ", moment), func(t *testing.T) {
					t.Parallel()
					s := newSite(t)
					order := s.place()
					s.RunStages(model.Stages[:i]...)
					awaitCatch, spring := s.trap(trigger)
					victim := s.serve(nil, string(stage))
					awaitCatch()
					victim.Signal(signal)
					s.awaitStopped(victim, signal)
					spring()
					if moment == "after" {
						s.awaitNumber(int64(i+1), `SELECT count(*) FROM order_events WHERE kind = 'stage_done'`)
					} else if s.Order(order.ID).State.Stage != stage {
						t.Fatal("the stage committed")
					}

					s.start(allRoles)
					s.logistics.Await(1, "order.ready")
					if signal == syscall.SIGSTOP { // It wakes to find its order gone, and works again.
						victim.Signal(syscall.SIGCONT)
						s.awaitNumber(0, `SELECT count(*) FROM processes WHERE lost_at IS NOT NULL`)
						s.await(s.place(), model.StatusReady)
					}
					s.wantNobodyPaged()
					s.Verify()
				})
			}
		}
	}
}

func TestAStageThatIsDownIsSignalledAndItsOrderRecovers(t *testing.T) {
	t.Parallel()
	for fault, signal := range faults {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			victim, firstMonitor := s.serve(nil, "stock"), s.serve(nil, "monitor")
			s.start(only("relay", "invoicing", "dispatch", "security", "outbound"))
			s.await(s.place(), model.StatusReady)
			victim.Signal(signal)
			s.awaitStopped(victim, signal)
			order := s.place()
			s.wantAlert("chain.stalled", order, model.StageStock, model.CauseStageDown)

			firstMonitor.Kill() // between the resume and the inbox
			s.start(only("monitor"))
			s.wantAlert("chain.escalated", order, model.StageStock, model.CauseStageDown)
			s.wantAlert("chain.stalled", order, model.StageStock, model.CauseStageDown)
			s.Verify()

			s.start(only("stock"))
			s.await(order, model.StatusReady)
			s.awaitNumber(1, `SELECT count(*) FROM inbox_items WHERE outcome = 'recovered'`)
			s.Verify()
		})
	}
}

func TestAPeerTakesADeadWorkersClaims(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.partner.Answer(hangUntil(nil))
	victim := s.serve([]string{"SURTIDO_INVOICING_URL=" + s.partner.URL}, "invoicing")
	order := s.place()
	s.partner.Await(1, "stage.run")

	s.partner.AnswerWith(http.StatusOK, "")
	s.startWithPartner(model.StageInvoicing, 0)
	victim.Kill()
	s.await(order, model.StatusReady)
	if runs := s.partner.Calls(); len(runs) != 2 || runs[0].IdempotencyKey != runs[1].IdempotencyKey {
		t.Errorf("got %+v", runs)
	}
	s.wantNobodyPaged()
}

func TestARestartOfPostgreSQLPagesNobody(t *testing.T) {
	t.Parallel()
	servers := testenv.OwnServers(t)
	s := newSiteOn(t, servers)
	released := make(chan struct{})
	s.partner.Answer(hangUntil(released))
	s.startWithPartner(model.StageStock, 0)
	s.start(only("monitor"))
	order := s.place()
	s.partner.Await(1, "stage.run")

	revive, err := servers.Postgres.Kill(t.Context())
	s.Must(err)
	close(released) // The answer comes while it can't be recorded.
	s.Must(revive(t.Context()))
	s.logistics.Await(1, "order.ready")
	s.Pool.Reset()
	s.awaitNumber(2, `SELECT count(*) FROM processes WHERE lost_at IS NULL AND beat_at > pg_postmaster_start_time() + interval '6 s'`)
	s.await(order, model.StatusReady)
	s.wantNobodyPaged()
	s.Verify()
}

// awaitStopped returns once the signal has taken effect: it is delivered a moment after it is sent.
func (s *site) awaitStopped(victim *testenv.Process, signal syscall.Signal) {
	s.t.Helper()
	if signal == syscall.SIGKILL {
		victim.Wait()
		return
	}
	pid := s.Number(`SELECT pid FROM processes ORDER BY id LIMIT 1`)
	_, err := syscall.Wait4(int(pid), nil, syscall.WUNTRACED, nil)
	s.Must(err)
}

func TestAPausedWebProcessLosesItsLocks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	victim := s.serve(nil, "web")
	// A connection in its name, left in mid-transaction.
	release := s.Hold(`SELECT set_config('application_name', (SELECT name FROM processes), true) FROM stock FOR NO KEY UPDATE`)
	defer release()
	victim.Signal(syscall.SIGSTOP)
	s.start(allRoles)
	s.awaitNumber(1, `SELECT count(lost_at) FROM processes`)
	s.await(s.place(), model.StatusReady)
}
