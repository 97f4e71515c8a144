package security

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// field is one value of a journalled state, named by its path: "changes.after.on_hand".
type field struct{ Name, Value string }

// fieldsOf lays out any JSON as at most limit fields, and counts the rest.
func fieldsOf(state json.RawMessage, limit int) (fields []field, more int) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				walk(path+"."+name, value[name])
			}
		case []any:
			for i, item := range value {
				if len(value) == 1 {
					walk(path, item)
				} else {
					walk(path+"."+strconv.Itoa(i+1), item)
				}
			}
		default:
			if len(fields) < limit {
				fields = append(fields, field{strings.TrimPrefix(path, "."), fmt.Sprint(value)})
			} else {
				more++
			}
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(state))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // PostgreSQL wrote it, so it is JSON or nothing.
	walk("", value)
	return fields, more
}
