package tryit

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/internal/standin"
	"surtido/internal/visitor"
	"surtido/store/model"
)

// intrude enrols a vendor's phone, and then uses their password on another.
func (r *run) intrude(ctx context.Context) error {
	login, err := r.newUser(ctx, model.RoleVendor)
	if err != nil {
		return err
	}
	codes, err := r.store.Accounts.IssueCodes(ctx, model.System, []string{login})
	if err != nil {
		return err
	}
	password, who := rand.Text(), map[string]any{"Login": login}
	if err := visitor.New(r.address, "").Enrol(ctx, codes[0].Text, password, visitor.NewDevice()); err != nil {
		return err
	}
	r.show(Step{Key: "try.step.enrolled", Args: who})

	stranger := visitor.NewDevice()
	if err := visitor.New(r.address, "").SignIn(ctx, login, password, stranger); err != nil {
		return err
	}
	r.show(Step{Key: "try.step.intruded"})
	alert, err := r.awaitAlert(ctx, standin.UnknownDevice, login)
	if err != nil {
		return err
	}
	if alert.Data.Device != stranger.Fingerprint() {
		return fmt.Errorf("the alert names the device %q, which is not the intruder's", alert.Data.Device)
	}
	r.show(Step{Key: "try.step.alerted", Took: alert.At.Sub(alert.Data.OpenedAt), Path: alertPath(alert)})
	return nil
}

// writeImproperly lowers a manager's role behind the product's back, and has them place an order.
func (r *run) writeImproperly(ctx context.Context) error {
	b, err := r.newBuyer(ctx)
	if err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, r.databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, `UPDATE users SET role = 'viewer' WHERE login = $1`, b.login); err != nil {
		return err
	}
	r.show(Step{Key: "try.step.demoted", Args: map[string]any{"Login": b.login}})

	sent := time.Now()
	order, err := b.order(ctx)
	if err != nil {
		return err
	}
	r.show(Step{Key: "try.step.wrote", Args: map[string]any{"Number": order.Number}, Path: "/orders/" + order.ID})
	alert, err := r.awaitAlert(ctx, standin.ImproperWrite, b.login)
	if err != nil {
		return err
	}
	if _, err := b.order(ctx); visitor.Status(err) != http.StatusUnauthorized || alert.Data.Reversal != "done" {
		return fmt.Errorf("the reversal is %s, and another order ended with: %w", alert.Data.Reversal, err)
	}
	r.show(Step{Key: "try.step.reversed", Took: alert.At.Sub(sent), Path: alertPath(alert)})
	return nil
}

func alertPath(alert standin.Call) string { return "/security/alerts/" + alert.Data.AlertID }
