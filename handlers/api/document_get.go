package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/views/documents"
)

// getDocumentPDF is made anew for each server, because huma writes into an operation's Responses.
func getDocumentPDF() huma.Operation {
	return huma.Operation{
		OperationID: "getDocumentPDF", Method: http.MethodGet, Path: "/documents/{number}/pdf", Tags: orderTags, Errors: []int{http.StatusNotFound},
		Summary:     "Download an invoice or a credit note",
		Description: "Gives the PDF in Spanish or, by Accept-Language, in English. One whose order isn't the caller's to see is not found.",
		Responses: map[string]*huma.Response{"200": {
			Description: "OK",
			Content:     map[string]*huma.MediaType{"application/pdf": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
		}},
	}
}

type documentPath struct {
	Number string `path:"number" example:"F-LIM-000042"`
}

type pdfFile struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (c *calls) getDocumentPDF(ctx context.Context, actor model.Actor, in *documentPath) (*pdfFile, error) {
	issued, err := c.store.Documents.Get(ctx, actor, in.Number)
	if err != nil {
		return nil, err
	}
	file, err := documents.PDF(ctx, issued)
	return &pdfFile{file.ContentType, file.Disposition, file.Bytes}, err
}
