package store_test

import (
	"testing"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/store/storetest"
)

func invitationTrials(t *testing.T) map[string]trial {
	t.Helper()
	const enabledUsers = `SELECT name, role, shop_id FROM users WHERE NOT disabled`
	adding := func(name string) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			_, err := c.Accounts.AddUser(t.Context(), actor, accounts.UserChange{Login: name, Name: name, Role: model.RoleViewer})
			return err
		}
	}
	inviting := func(name string) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			shopID := c.Number(`SELECT id FROM shops WHERE key = 'T1'`)
			_, err := c.Accounts.AddShopkeeper(t.Context(), actor, "", accounts.NewShopkeeper{ShopID: shopID, Name: name})
			return err
		}
	}
	return map[string]trial{
		"users.add":       {write: adding("Ana"), later: adding("Luis"), state: enabledUsers},
		"shopkeepers.add": {write: inviting("Ana"), later: inviting("Luis"), state: enabledUsers},
	}
}
