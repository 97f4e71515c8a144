// Package files holds the screens that import and export files.
package files

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"surtido/internal/table"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/ui"
)

// JobPath is the address of a job's page.
func JobPath(id int64) string { return "/files/jobs/" + strconv.FormatInt(id, 10) }

func kindName(ctx context.Context, kind string) string { return messages.T(ctx, "files.kind."+kind) }

func columnName(ctx context.Context, column string) string {
	return messages.T(ctx, "files.column."+column)
}

// Headers gives a kind's columns in the reader's language, as import understands them.
func Headers(ctx context.Context, kind imports.Kind) []string {
	var headers []string
	for _, column := range kind.Columns {
		headers = append(headers, columnName(ctx, column.Name))
	}
	return headers
}

// readerCountry decides how numbers and times are written for someone who may work in every country.
func readerCountry(ctx context.Context) model.Country {
	if country, ok := model.CountryByCode(model.ActorFrom(ctx).Country); ok {
		return country
	}
	return model.Countries[0]
}

func number(ctx context.Context, n int) string {
	if messages.LanguageOf(ctx) == messages.English {
		return messages.Number(int64(n), "MX")
	}
	return messages.Number(int64(n), readerCountry(ctx).Code)
}

func mapped(job imports.Job) []table.Column {
	return slices.DeleteFunc(slices.Clone(job.Describe().Columns), func(c table.Column) bool { return job.Mapping[c.Name] == 0 })
}

func previewColumns(ctx context.Context, job imports.Job) []ui.Column {
	columns := []ui.Column{{Label: messages.T(ctx, "files.row")}}
	for _, column := range mapped(job) {
		columns = append(columns, ui.Column{Label: columnName(ctx, column.Name)})
	}
	return columns
}

// ignored names the file's columns that nothing is read from.
func ignored(job imports.Job) string {
	var names []string
	for _, heading := range job.Headings {
		if !slices.ContainsFunc(mapped(job), func(c table.Column) bool { return job.Mapping[c.Name] == heading.Position }) {
			names = append(names, headingName(heading))
		}
	}
	return strings.Join(names, ", ")
}

func headingName(heading imports.Heading) string {
	if heading.Text == "" {
		return "#" + strconv.Itoa(heading.Position)
	}
	return heading.Text
}

func headingOptions(ctx context.Context, job imports.Job, column table.Column) []ui.Option {
	options := []ui.Option{{Label: messages.T(ctx, "files.not_in_file")}}
	if column.Required {
		options[0].Label = messages.T(ctx, "files.choose_column")
	}
	for _, heading := range job.Headings {
		label := headingName(heading)
		if heading.Example != "" {
			label += " (" + model.Clip(heading.Example, 30) + ")"
		}
		options = append(options, ui.Option{Value: strconv.Itoa(heading.Position), Label: label})
	}
	return options
}

// Explain gives a rejection's reason, with its details, in one line.
func Explain(ctx context.Context, reason *model.Error) string {
	return strings.Join(append([]string{messages.Error(ctx, reason)}, messages.Details(ctx, reason)...), " ")
}
