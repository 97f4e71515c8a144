package handlers

import (
	"net/http"

	"surtido/store/campaigns"
	"surtido/store/catalog"
	"surtido/store/model"
	screen "surtido/views/campaigns"
	"surtido/web"
)

const productsFound = 6

func (s *screens) showNewCampaign(w http.ResponseWriter, r *http.Request) error {
	return web.Render(w, r, screen.Editor(&screen.Form{}, nil, nil))
}

func (s *screens) showCampaignEditor(w http.ResponseWriter, r *http.Request) error {
	campaign, err := s.campaignOf(r)
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.Editor(screen.FormOf(campaign), nil, nil))
}

func (s *screens) findCampaignProducts(w http.ResponseWriter, r *http.Request) error {
	found, err := s.store.Catalog.Products(r.Context(), web.Actor(r), catalog.ProductQuery{Text: web.FormText(r, "q"), Limit: productsFound})
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.Found(found.Items))
}

// draftOffers adds a row or a product to the form, and saves nothing.
func (s *screens) draftOffers(w http.ResponseWriter, r *http.Request) error {
	form := screen.ReadForm(r.PostForm)
	if sku := web.FormText(r, "discount"); sku != "" {
		form.AddDiscounted(sku)
	}
	if sku := web.FormText(r, "prize"); sku != "" {
		form.AddPrize(sku)
	}
	return web.Render(w, r, form.Offers())
}

func (s *screens) createCampaign(w http.ResponseWriter, r *http.Request) error {
	form := screen.ReadForm(r.PostForm)
	campaign, refusal := form.Campaign()
	if refusal == nil {
		campaign.ID, refusal = s.store.Campaigns.Create(r.Context(), web.Actor(r), r.PostFormValue("key"), campaign)
	}
	if refusal != nil {
		return refuseCampaign(w, r, form, refusal, nil)
	}
	return web.Redirect(w, r, screen.Path(campaign.ID))
}

func (s *screens) editCampaign(w http.ResponseWriter, r *http.Request) error {
	current, err := s.campaignOf(r)
	if err != nil {
		return err
	}
	form := screen.ReadForm(r.PostForm)
	form.ID, form.Country = current.ID, current.Country
	campaign, refusal := form.Campaign()
	if refusal == nil {
		refusal = s.store.Campaigns.Edit(r.Context(), web.Actor(r), campaign)
	}
	if refusal == nil {
		return web.Redirect(w, r, screen.Path(campaign.ID))
	}
	if !model.IsKind(refusal, model.KindConflict) {
		return refuseCampaign(w, r, form, refusal, nil)
	}
	// It may have changed again since it was read above.
	if current, err = s.campaignOf(r); err != nil {
		return err
	}
	form.Version = current.Version
	return refuseCampaign(w, r, form, refusal, &current)
}

func refuseCampaign(w http.ResponseWriter, r *http.Request, form *screen.Form, refusal error, current *campaigns.Campaign) error {
	page := screen.Editor(form, refusal, current)
	if known := model.AsError(refusal); known != nil && known.Key == campaigns.BadWindowKey {
		return web.RenderStatus(w, r, http.StatusBadRequest, page)
	}
	return web.RenderForm(w, r, refusal, page)
}

func (s *screens) endCampaign(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "campaign")
	if err != nil {
		return err
	}
	if err := s.store.Campaigns.End(r.Context(), web.Actor(r), id); err != nil {
		return err
	}
	return web.Redirect(w, r, screen.Path(id))
}
