package sample

import (
	"context"
	"fmt"
	"time"

	"surtido/store"
	"surtido/store/catalog"
	"surtido/store/credit"
	"surtido/store/model"
)

// storeCredit gives most shops on terms some old debt, of every age, and has some of them pay part of it.
// Each debt is a small share of the limit, so the shop can still order.
func (c *company) storeCredit(ctx context.Context, s *store.Store) error {
	var balances []credit.BalanceChange
	var payments []credit.NewPayment
	onTerms := 0
	for _, shop := range c.shops {
		if shop.TermsDays.Value == 0 {
			continue
		}
		if onTerms++; onTerms%4 == 0 {
			continue
		}
		share := *shop.CreditLimit.Value / 10_000 * 100
		for i, daysLate := range [][]int{{-6, 12}, {12, 41, 104}, {-3}, {20, 75}}[onTerms%5%4] {
			balances = append(balances, credit.BalanceChange{
				Shop: shop.Code, Reference: fmt.Sprint("FV-", 4100+7*len(balances)), Amount: share * int64(3+2*i),
				Due: model.LocalDay(time.Now(), time.UTC).AddDate(0, 0, -daysLate),
			})
		}
		if onTerms%6 == 1 {
			payments = append(payments, credit.NewPayment{Shop: shop.Code, Amount: 2 * share, Method: credit.Transfer, Note: "Abono"})
		}
	}
	if err := refusal(s.Credit.SaveBalances(ctx, catalog.Batch{Actor: model.System}, balances)); err != nil {
		return err
	}
	for _, payment := range payments {
		if _, err := s.Credit.Pay(ctx, model.System, "sample:payment:"+payment.Shop, payment); err != nil {
			return err
		}
	}
	return nil
}
