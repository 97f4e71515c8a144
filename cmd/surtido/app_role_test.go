package main

import (
	"net/url"
	"strings"
	"syscall"
	"testing"

	"surtido/internal/testenv"
)

func TestTheApplicationsRoleCanDoEverythingButAlterHistory(t *testing.T) {
	t.Parallel()
	servers := testenv.OwnServers(t)
	must(t, execute(t, servers.DatabaseURL, `CREATE ROLE keeper LOGIN; CREATE ROLE app LOGIN; ALTER DATABASE postgres OWNER TO keeper`))
	as := func(role string) string {
		address, err := url.Parse(servers.DatabaseURL)
		must(t, err)
		address.User = url.User(role)
		return address.String()
	}
	owner, i := testenv.NewPrivateInstallation(t), testenv.NewPrivateInstallation(t)
	owner.DatabaseURL, i.DatabaseURL, i.RedisURL = as("keeper"), as("app"), servers.RedisURL
	wantResult(t, i.Run("serve"), exitFailed, "--app-role")
	// The demo uses more of the product than anything else.
	owner.Must("migrate")
	must(t, execute(t, owner.DatabaseURL, `UPDATE installation SET demo = true`))
	for role, refusal := range map[string]string{"nobody": "no role", "keeper": "could alter history", "surtido": "could alter history"} {
		wantResult(t, owner.Run("migrate", "--app-role", role), exitFailed, refusal)
	}
	owner.Must("migrate", "--app-role", "app")
	wantResult(t, i.Run("migrate", "--app-role", "app"), exitFailed, "only the owner")

	server := i.Start("demo")
	useEverything(t, i, server.Ready())
	for _, change := range []string{
		`UPDATE orders SET net = 0`, `DELETE FROM journal`, `TRUNCATE documents`, `DROP TABLE verdicts`,
		`ALTER TABLE orders DISABLE TRIGGER append_only`, `DROP TRIGGER append_only ON orders`, `DROP FUNCTION refuse_change CASCADE`,
		`SET session_replication_role = replica`, `UPDATE installation SET demo = true`, `DELETE FROM goose_db_version`,
	} {
		if err := execute(t, i.DatabaseURL, change); err == nil || !strings.Contains(err.Error(), "42501") {
			t.Errorf("%s: %v", change, err)
		}
	}
	must(t, execute(t, owner.DatabaseURL, `CREATE TABLE later (id serial); CREATE TABLE earlier AS SELECT name FROM processes`))
	must(t, execute(t, i.DatabaseURL, `INSERT INTO later DEFAULT VALUES`))

	paused := i.Start("demo", "--roles", "jobs", "--heartbeat", "100ms")
	paused.Ready()
	paused.Signal(syscall.SIGSTOP)
	testenv.Eventually(t, "the monitor has ended the paused process's connections", func() bool {
		return execute(t, owner.DatabaseURL, `DO $$ BEGIN ASSERT EXISTS (
			SELECT FROM processes WHERE name NOT IN (TABLE earlier) AND name NOT IN (SELECT application_name FROM pg_stat_activity)); END $$`) == nil
	})
	paused.Kill()
	i.Must("verify")
	file := i.File("backup", "")
	i.Must("backup", file)
	if log := server.Stop().Stderr; strings.Contains(log, "42501") {
		t.Error("the role lacks a privilege")
	}

	// Nor does a restore need a superuser.
	must(t, execute(t, owner.DatabaseURL, `DROP SCHEMA public CASCADE; CREATE SCHEMA public`))
	owner.Must("restore", file)
	owner.Must("verify")
}
