package main

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"surtido/internal/testenv"
)

func TestVerifyFindsDamageThatRebuildMends(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	stockCompany(i)
	wantResult(t, i.Run("verify"), 0, "invariants hold")

	conn, err := pgx.Connect(t.Context(), i.DatabaseURL)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), `UPDATE stock SET on_hand = on_hand + 1`)
	must(t, err)
	wantResult(t, i.Run("verify"), exitFailed, "BROKEN")
	wantResult(t, i.Run("rebuild"), 0, "differed from history: 1")
	wantResult(t, i.Run("verify"), 0, "invariants hold")
}
