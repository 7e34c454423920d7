package wire

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Argument describes one argument of a tool.
type Argument struct {
	Name     string
	Doc      string
	Type     ArgumentType
	Required bool
	// Fields describes each item, if the argument is a list of objects.
	Fields []Argument
}

// ArgumentType is JSON Schema's name for a type.
type ArgumentType string

// These are the types that an argument can have.
const (
	String  ArgumentType = "string"
	Integer ArgumentType = "integer"
	Array   ArgumentType = "array"
	Object  ArgumentType = "object"
)

var argumentTypes = map[reflect.Type]ArgumentType{
	reflect.TypeFor[string]():          String,
	reflect.TypeFor[int]():             Integer,
	reflect.TypeFor[[]string]():        Array,
	reflect.TypeFor[[]LineComment]():   Array,
	reflect.TypeFor[Steps]():           Array,
	reflect.TypeFor[json.RawMessage](): Object,
}

// Arguments describes the fields of the tool's request body. A field is required unless it is tagged omitempty.
func (t Tool) Arguments() []Argument {
	return argumentsOf(t.body)
}

func argumentsOf(object reflect.Type) []Argument {
	var arguments []Argument
	for field := range object.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		argument := Argument{
			Name:     name,
			Doc:      field.Tag.Get("doc"),
			Type:     argumentTypes[field.Type],
			Required: options != "omitempty",
		}
		if field.Type == reflect.TypeFor[Steps]() {
			argument.Fields = argumentsOf(reflect.TypeFor[stepArguments]())
		} else if argument.Type == Array && field.Type.Elem().Kind() == reflect.Struct {
			argument.Fields = argumentsOf(field.Type.Elem())
		}
		arguments = append(arguments, argument)
	}
	return arguments
}
