// Package accounts holds who may use Surtido: users, their passwords, their sessions and API tokens.
package accounts

import (
	"surtido/internal/flow"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
)

// Accounts reads and changes users and sessions.
type Accounts struct {
	db     *db.DB
	hasher *hasher
	tokens *flow.Gatherer[*presentedToken]
	demo   bool
}

// New makes an Accounts. In a demo, anyone may sign in without a password.
func New(d *db.DB, demo bool) *Accounts {
	return &Accounts{db: d, hasher: newHasher(), tokens: gatherTokens(d), demo: demo}
}

// Operations lists the writes to accounts.
func Operations() []gate.Declaration {
	return []gate.Declaration{
		createUser.Declaration, saveUsers.Declaration, disableUser.Declaration, setPassword.Declaration,
		changePassword.Declaration, resetSecondFactor.Declaration, replaceSecondFactor.Declaration,
		issueAnyCodes.Declaration, issueFieldCodes.Declaration, issueShopkeeperCode.Declaration, redeemCode.Declaration, reviewDevice.Declaration,
		createToken.Declaration,
		addUser.Declaration, addShopkeeper.Declaration, revokeToken.Declaration,
	}
}
