package security

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// exportPage bounds an export's memory: one entry may hold a whole chunk of a file.
const exportPage = 200

// JournalQuery chooses writes. Zero values choose all.
type JournalQuery struct {
	Filter
	Operation   string
	Subject     string // whole, as "user:ana", or only its name; or an order's number
	From, Until time.Time
	Improper    bool
	Pending     bool // those whose reversal is
}

// subjectName is the part of a subject that has an index.
const subjectName = `upper(split_part(j.subject, ':', -1))`

// OperationNames lists what the journal can hold.
func (s *Security) OperationNames() []string {
	return slices.Sorted(slices.Values(append(slices.Clone(s.operations), gate.Reversal)))
}

// Journal finds the writes that the actor may see. The system's are only for those who work in every country.
func (s *Security) Journal(ctx context.Context, actor model.Actor, query JournalQuery) (Page[Entry], error) {
	return s.search(ctx, actor, query, false, pageSize)
}

// ExportJournal calls write with every entry that Journal would find, whole. It holds no connection meanwhile.
func (s *Security) ExportJournal(ctx context.Context, actor model.Actor, query JournalQuery, write func(Entry) error) error {
	for query.Before = 0; ; {
		page, err := s.search(ctx, actor, query, true, exportPage)
		if err != nil {
			return err
		}
		for _, entry := range page.Items {
			if err := write(entry); err != nil {
				return err
			}
		}
		if query.Before = page.Next; page.Next == 0 {
			return nil
		}
	}
}

func (s *Security) search(ctx context.Context, actor model.Actor, q JournalQuery, whole bool, size int) (Page[Entry], error) {
	where, err := q.where(actor, "j.id", "j.actor_id")
	if err != nil {
		return Page[Entry]{}, err
	}
	if q.Operation != "" {
		where.And("j.operation = ?", model.Storable(q.Operation))
	}
	if q.Subject != "" {
		aboutSubject(&where, model.Storable(q.Subject))
	}
	if !q.From.IsZero() {
		where.And("j.at >= ? AND "+idsFrom("?::timestamptz"), q.From, q.From)
	}
	if !q.Until.IsZero() {
		where.And("j.at < ? AND "+idsUntil("?::timestamptz"), q.Until, q.Until)
	}
	if q.Improper {
		where.And("j.id IN (SELECT journal_id FROM verdicts WHERE NOT proper)")
	}
	if q.Pending {
		where.And("j.id IN (SELECT journal_id FROM reactions WHERE " + isPending + ")")
	}
	return readPage[Entry](ctx, s.db, selectEntries(whole), where, size)
}

func aboutSubject(where *db.Where, subject string) {
	if id, isOrder := model.ParseOrderID(subject); isOrder && model.OrderNumber(id) == model.CodeKey(subject) {
		subject = "order:" + strconv.FormatInt(id, 10)
	}
	where.And(subjectName+` = upper(split_part(?, ':', -1))`, subject)
	if strings.Contains(subject, ":") {
		where.And(`upper(j.subject) = upper(?)`, subject)
	}
}

// idsFrom and idsUntil turn a time into a bound on ids, so that a page never walks the years outside it.
// An entry takes its id before its time, but far less than an hour before.
func idsFrom(moment string) string {
	return `j.id > coalesce((SELECT id FROM journal WHERE at < ` + moment + ` - interval '1 hour' ORDER BY at DESC LIMIT 1), 0)`
}

func idsUntil(moment string) string {
	return `j.id < coalesce((SELECT id FROM journal WHERE at > ` + moment + ` + interval '1 hour' ORDER BY at LIMIT 1), 9e18::bigint)`
}
