package drill

import (
	"context"
	"math"
	"time"

	"surtido/internal/visitor"
)

// password is everyone's. The installation is on loopback, holds nothing real, and is gone in the end.
const password = "only for this drill"

// vendor is a vendor with a registered phone.
type vendor struct {
	login  string
	device *visitor.Device
}

func (r *rig) browser() *visitor.Visitor { return visitor.New(r.address, "") }

func (r *rig) tokenClient(ctx context.Context, login string) (*visitor.Visitor, error) {
	token, err := r.surtido(ctx, "token", "create", "--user", login)
	return visitor.New(r.address, token), err
}

// enrol registers a new phone for a vendor, which also signs them in.
func (r *rig) enrol(ctx context.Context, login, code string) (vendor, *visitor.Visitor, error) {
	v, session := vendor{login: login, device: visitor.NewDevice()}, r.browser()
	return v, session, session.Enrol(ctx, code, password, v.device)
}

func (r *rig) newVendor(ctx context.Context) (vendor, *visitor.Visitor, error) {
	login := r.takeVendor()
	return r.enrol(ctx, login, r.codes[login])
}

// newVendors enrols them one after another, before a drill's clock starts.
func (r *rig) newVendors(ctx context.Context, n int) (vendors []vendor, err error) {
	vendors = make([]vendor, n)
	for i := 0; i < n && err == nil; i++ {
		vendors[i], _, err = r.newVendor(ctx)
	}
	return vendors, err
}

// newStaff signs in a spare admin, second factor included.
func (r *rig) newStaff(ctx context.Context) (*visitor.Visitor, error) {
	login, browser := r.takeStaff(), r.browser()
	codes, err := r.issueCodes(ctx, login)
	if err != nil {
		return nil, err
	}
	if err := browser.Enrol(ctx, codes[login], password, nil); err != nil {
		return nil, err
	}
	return browser, browser.SetUpSecondFactor(ctx)
}

func (r *rig) signIn(ctx context.Context, v vendor) (*visitor.Visitor, error) {
	session := r.browser()
	return session, session.SignIn(ctx, v.login, password, v.device)
}

// partnerTime is lognormal, with a median of 1 s and a sigma of 0.35. Drills that wait for a whole order after each fault have quicker partners.
func (r *rig) partnerTime() time.Duration {
	median := time.Second
	if r.layout == doubled {
		median = 150 * ms
	}
	return time.Duration(math.Exp(0.35*r.chance.NormFloat64()) * float64(median))
}

// between is a random time in a range.
func (r *rig) between(low, high time.Duration) time.Duration {
	return low + time.Duration(r.chance.Int64N(int64(high-low)))
}
