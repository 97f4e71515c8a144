package web

import (
	"context"
	"encoding/json"
	"net/http"

	"surtido/store/model"
	"surtido/views/messages"
)

const problemType = "application/problem+json"

// Problem is an API error, as in RFC 9457.
type Problem struct {
	Title   string          `json:"title" doc:"The name of the HTTP status."`
	Status  int             `json:"status"`
	Code    string          `json:"code" doc:"Names the cause. It is the same in every language."`
	Detail  string          `json:"detail" doc:"What went wrong, in the language of Accept-Language."`
	Errors  []ProblemDetail `json:"errors" nullable:"false" doc:"One for each offending line or field."`
	Current any             `json:"current,omitempty" doc:"After a conflict over something that others also edit, that thing as it is now."`

	header http.Header
}

// ProblemDetail is one part of a Problem.
type ProblemDetail struct {
	Code     string `json:"code"`
	Message  string `json:"message"`
	Location string `json:"location,omitempty" doc:"The field at fault, such as body.lines[0].units."`
	SKU      string `json:"sku,omitempty" doc:"The product at fault."`
}

// NewProblem describes an error in the context's language. One that isn't meant for users is logged and hidden.
func NewProblem(ctx context.Context, err error) *Problem {
	err = report(ctx, err)
	status := Status(err)
	problem := &Problem{
		Title: http.StatusText(status), Status: status, Code: "error.unexpected", Detail: messages.Error(ctx, err),
		Errors: []ProblemDetail{}, header: http.Header{},
	}
	RetryAfter(problem.header, err)
	if status == http.StatusUnauthorized {
		problem.header.Set("WWW-Authenticate", "Bearer")
	}
	if refusal := model.AsError(err); refusal != nil {
		problem.Code, problem.Current = refusal.Key, refusal.Args["Current"]
		for _, detail := range refusal.Details {
			location, _ := detail.Args["Location"].(string)
			sku, _ := detail.Args["SKU"].(string)
			problem.Errors = append(problem.Errors, ProblemDetail{detail.Key, messages.Error(ctx, detail), location, sku})
		}
	}
	return problem
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus, with GetHeaders and ContentType, lets huma send a Problem as it is.
func (p *Problem) GetStatus() int { return p.Status }

// GetHeaders returns the headers that go with the Problem.
func (p *Problem) GetHeaders() http.Header { return p.header }

// ContentType is the Problem's media type, whichever was negotiated.
func (p *Problem) ContentType(string) string { return problemType }

func (p *Problem) write(w http.ResponseWriter) {
	for name, values := range p.header {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // A client that has gone needs no answer.
}
