package model

import "strings"

// PrizeMissedKey is the message key of why a prize was missed, less the Obstacle.
const PrizeMissedKey = "prize.missed."

// PrizeJSON is a prize of an OrderJSON.
type PrizeJSON struct {
	CampaignID string     `json:"campaign_id" example:"3"`
	Campaign   string     `json:"campaign"`
	SKU        string     `json:"sku"`
	Name       string     `json:"name"`
	Quantity   int64      `json:"quantity" doc:"In units."`
	State      PrizeState `json:"state" enum:"won,handed_over,returned,freed"`
}

// MissedPrizeJSON is a campaign in which an order was large enough to win, and didn't.
type MissedPrizeJSON struct {
	CampaignID string `json:"campaign_id" example:"3"`
	Campaign   string `json:"campaign"`
	Reason     string `json:"reason" enum:"none_left,no_stock"`
}

// Wire is the prize as outside programs get it.
func (p Prize) Wire() PrizeJSON {
	return PrizeJSON{wireID(p.CampaignID), p.Campaign, p.SKU, p.Name, p.Units, p.State}
}

func (o *Order) wirePrizes() (won []PrizeJSON, missed []MissedPrizeJSON) {
	won, missed = []PrizeJSON{}, []MissedPrizeJSON{}
	for _, prize := range o.Prizes {
		won = append(won, prize.Wire())
	}
	for _, e := range o.MissedPrizes() {
		missed = append(missed, MissedPrizeJSON{wireID(e.Detail.Campaign), e.Detail.Reference, strings.TrimPrefix(e.Detail.Key, PrizeMissedKey)})
	}
	return won, missed
}
