package accounts

import (
	"context"
	"slices"
	"time"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

const maxDevicesShown = 50

// Device is one of a user's own devices.
type Device struct {
	ID          int64
	Fingerprint string // empty: sign-ins that proved no key
	UserAgent   string
	EnrolledAt  time.Time
	Confirmed   bool
	This        bool   // the actor's session is on it
	TimeZone    string // of the user's shop, or empty
}

// Devices are a user's, this one and then the newest first.
type Devices []Device

// MayReview reports whether the actor is on a device that is known to be theirs, and so may judge the others.
func (all Devices) MayReview() bool {
	return slices.ContainsFunc(all, func(d Device) bool { return d.This && d.Confirmed })
}

// Devices lists the actor's own.
func (a *Accounts) Devices(ctx context.Context, actor model.Actor) (Devices, error) {
	if err := actor.Require(model.OwnAccount); err != nil {
		return nil, err
	}
	return readDevices(ctx, a.db, actor)
}

func readDevices(ctx context.Context, q db.Querier, actor model.Actor) (Devices, error) {
	return db.All[Device](ctx, q, `
		SELECT id, fingerprint, label, enrolled_at, confirmed_at IS NOT NULL,
			(fingerprint = (SELECT device FROM sessions WHERE id = $2)) IS TRUE AS this,
			coalesce((SELECT time_zone FROM warehouses WHERE id = (SELECT warehouse_id FROM shops WHERE id = $3)), '')
		FROM devices WHERE user_id = $1 AND ended_at IS NULL ORDER BY this DESC, id DESC LIMIT $4`,
		actor.ID, actor.SessionID, actor.ShopID, maxDevicesShown)
}

type review struct {
	DeviceID int64 `json:"device_id"`
	Mine     bool  `json:"mine"`
}

var reviewDevice = declareFenced(gate.Declare("account.review_device", model.OwnAccount, gate.Each(applyReview), gate.NeedsPerson()))

// ReviewDevice takes a shopkeeper's word on another of their devices: it is theirs, or it ends with its sessions.
func (a *Accounts) ReviewDevice(ctx context.Context, actor model.Actor, deviceID int64, mine bool) error {
	_, err := doFenced(ctx, a, reviewDevice, catalog.Batch{Actor: actor}, review{deviceID, mine})
	return err
}

func applyReview(ctx context.Context, tx *db.Tx, write *gate.Write[fenced[review], review]) error {
	actor, request := write.Actor, write.In.Request
	if err := write.In.held.require(actor.ID); err != nil {
		return err
	}
	devices, err := readDevices(ctx, tx, actor)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(devices, func(d Device) bool { return d.ID == request.DeviceID && !d.This })
	switch {
	case i < 0:
		return model.NotFound("error.not_found")
	case !devices.MayReview():
		return model.Forbidden("device.not_enrolled")
	// Anyone can send no proof, so that is never known to be the shopkeeper.
	case request.Mine && devices[i].Fingerprint == "":
		endDevices(tx, `id = $1`, request.DeviceID)
	case request.Mine:
		tx.Queue(`UPDATE devices SET confirmed_at = coalesce(confirmed_at, clock_timestamp()) WHERE id = $1`, request.DeviceID)
	default:
		endDevices(tx, `id = $1`, request.DeviceID)
		endSessions(tx, `user_id = $1 AND device = $2`, actor.ID, devices[i].Fingerprint)
	}
	write.Out, write.Subject = request, "user:"+actor.Login
	return nil
}
