package messages

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/BurntSushi/toml"
	"github.com/nicksnyder/go-i18n/v2/i18n"
)

var (
	placeholder = regexp.MustCompile(`\{\{[^}]*?\.(\w+)`)
	keyShape    = regexp.MustCompile(`^[a-z][a-z0-9_]*(\.[a-z0-9_]*)+$`)
)

// placeholdersOf returns the sorted placeholders of each key of a language.
func placeholdersOf(t *testing.T, lang Language) map[string][]string {
	t.Helper()
	names, err := fs.Glob(catalogues, "*."+string(lang)+".toml")
	if err != nil {
		t.Fatal(err)
	}
	byKey := map[string][]string{}
	for _, name := range names {
		content, err := catalogues.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		file, err := i18n.ParseMessageFileBytes(content, name, map[string]i18n.UnmarshalFunc{"toml": toml.Unmarshal})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, message := range file.Messages {
			if _, twice := byKey[message.ID]; twice {
				t.Errorf("%s: %q is also defined in another file", name, message.ID)
			}
			if _, err := template.New("").Parse(message.One + message.Other); err != nil || message.Other == "" {
				t.Errorf("%s: %q is empty or malformed (%v)", name, message.ID, err)
			}
			found := map[string]bool{}
			for _, match := range placeholder.FindAllStringSubmatch(message.One+message.Other, -1) {
				found[match[1]] = true
			}
			byKey[message.ID] = slices.Sorted(maps.Keys(found))
		}
	}
	return byKey
}

func TestLanguagesHaveTheSameKeysAndPlaceholders(t *testing.T) {
	t.Parallel()
	spanish, english := placeholdersOf(t, Spanish), placeholdersOf(t, English)
	for key, want := range spanish {
		if got, ok := english[key]; !ok {
			t.Errorf("%q has no English text", key)
		} else if !slices.Equal(got, want) {
			t.Errorf("%q has placeholders %v in Spanish and %v in English", key, want, got)
		}
	}
	for key := range english {
		if _, ok := spanish[key]; !ok {
			t.Errorf("%q has no Spanish text", key)
		}
	}
}

// A key is used where a dotted literal is passed as a parameter named key, or set in a field whose
// name ends in Key. One that ends in a dot is the start of keys that are completed at run time.
func TestEveryKeyInTheSourceIsDefined(t *testing.T) {
	t.Parallel()
	defined := placeholdersOf(t, Spanish)
	keys := slices.Collect(maps.Keys(defined))
	positions, files := parseProject(t)
	uses := usesIn(files)
	if len(uses) == 0 {
		t.Fatal("found no key in the source")
	}
	for _, use := range uses {
		where := positions.Position(use.position)
		wanted, ok := defined[use.key]
		if strings.HasSuffix(use.key, ".") {
			ok = slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, use.key) })
		}
		if !ok {
			t.Errorf("%s: %q is not defined", where, use.key)
		}
		for _, name := range wanted {
			if use.given != nil && !use.given[name] {
				t.Errorf("%s: %q needs the argument %s", where, use.key, name)
			}
		}
	}
}

// parseProject reads templ files through the Go that is generated from them.
func parseProject(t *testing.T) (*token.FileSet, []*ast.File) {
	t.Helper()
	positions := token.NewFileSet()
	var files []*ast.File
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != "../.." && (entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			var file *ast.File
			file, err = parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return positions, files
}

type keyUse struct {
	key      string
	position token.Pos
	// given holds the names of the arguments, or is nil if the source doesn't show them.
	given map[string]bool
}

func usesIn(files []*ast.File) []keyUse {
	takers := keyTakers(files)
	var uses []keyUse
	// A package's own function may add arguments to the error that it is given.
	wrapped := map[ast.Expr]bool{}
	add := func(expression ast.Expr, given map[string]bool) {
		if key := leadingLiteral(expression); keyShape.MatchString(key) {
			uses = append(uses, keyUse{key, expression.Pos(), given})
		}
	}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.KeyValueExpr:
				if field, ok := node.Key.(*ast.Ident); ok && strings.HasSuffix(field.Name, "Key") {
					add(node.Value, nil)
				}
			case *ast.CallExpr:
				if _, local := node.Fun.(*ast.Ident); local && len(node.Args) > 0 {
					wrapped[node.Args[0]] = true
				}
				if taker, ok := takers[calleeOf(file, node)]; ok && taker.index < len(node.Args) {
					add(node.Args[taker.index], taker.argumentNames(node, wrapped[node]))
				}
			}
			return true
		})
	}
	return uses
}

// keyTaker is a function with a parameter named key.
type keyTaker struct {
	index      int
	takesPairs bool
}

func keyTakers(files []*ast.File) map[string]keyTaker {
	takers := map[string]keyTaker{}
	for _, file := range files {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || function.Recv != nil {
				continue
			}
			var names []string
			variadic := false
			for _, parameter := range function.Type.Params.List {
				_, variadic = parameter.Type.(*ast.Ellipsis)
				for _, name := range parameter.Names {
					names = append(names, name.Name)
				}
			}
			if index := slices.Index(names, "key"); index >= 0 {
				takers[file.Name.Name+"."+function.Name.Name] = keyTaker{index, variadic && index == len(names)-2}
			}
		}
	}
	return takers
}

func (taker keyTaker) argumentNames(call *ast.CallExpr, wrapped bool) map[string]bool {
	if wrapped || !taker.takesPairs || call.Ellipsis.IsValid() {
		return nil
	}
	names := map[string]bool{}
	for i := taker.index + 1; i+1 < len(call.Args); i += 2 {
		names[leadingLiteral(call.Args[i])] = true
	}
	return names
}

func calleeOf(file *ast.File, call *ast.CallExpr) string {
	switch callee := call.Fun.(type) {
	case *ast.Ident:
		return file.Name.Name + "." + callee.Name
	case *ast.SelectorExpr:
		if qualifier, ok := callee.X.(*ast.Ident); ok {
			return qualifier.Name + "." + callee.Sel.Name
		}
	}
	return ""
}

func leadingLiteral(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		return strings.Trim(expression.Value, "\"`")
	case *ast.BinaryExpr:
		return leadingLiteral(expression.X)
	default:
		return ""
	}
}
