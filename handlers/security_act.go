package handlers

import (
	"net/http"

	"surtido/store/model"
	"surtido/store/security"
	"surtido/web"
)

// consoleTarget is what the path names or, on a list, the user that the form does.
func consoleTarget(r *http.Request) (target security.Target, err error) {
	for name, id := range map[string]*int64{"alert": &target.AlertID, "session": &target.SessionID, "entry": &target.EntryID} {
		if r.PathValue(name) != "" {
			*id, err = web.PathID(r, name)
			return target, err
		}
	}
	return security.Target{Login: web.FormText(r, "login")}, nil
}

func (s *screens) doConsoleAction(r *http.Request) error {
	target, err := consoleTarget(r)
	if err != nil {
		return err
	}
	ctx, actor, guard, note := r.Context(), web.Actor(r), s.store.Security, r.FormValue("note")
	switch action := r.FormValue("do"); action {
	case "acknowledge":
		return guard.Acknowledge(ctx, actor, target.AlertID)
	case "note":
		return guard.AddNote(ctx, actor, target.AlertID, note)
	case string(model.VerdictLegitimate), string(model.VerdictIntruder):
		seen, err := web.FormInt(r, "seen")
		if err != nil {
			return err
		}
		return guard.Resolve(ctx, actor, target.AlertID, security.Resolution{Verdict: model.Verdict(action), Note: note, Seen: int(seen)})
	case "end":
		return guard.EndSessions(ctx, actor, target)
	case "approve":
		return guard.ApproveDevice(ctx, actor, target)
	case "block":
		return guard.Block(ctx, actor, target, note)
	case "unblock":
		return guard.Unblock(ctx, actor, target)
	case "undo":
		return guard.BlockAndUndo(ctx, actor, target, note)
	case "retry":
		return guard.RetryReversal(ctx, actor, target.EntryID)
	case "close":
		return guard.CloseReversal(ctx, actor, target.EntryID, note)
	default:
		return model.Invalid("web.unreadable")
	}
}
