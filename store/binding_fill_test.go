package store

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// filled returns a value in which each field has a distinct value, and the paths of those fields, such as
// "Workspace.Kind". The fields in skip stay zero. Two results differ only in the field at the path alter.
func filled[T any](skip []string, alter string) (T, []string) {
	var value T
	f := filler{skip: skip, alter: alter}
	f.fill(reflect.ValueOf(&value).Elem(), "")
	return value, f.paths
}

type filler struct {
	skip  []string
	alter string
	paths []string
}

func (f *filler) fill(v reflect.Value, path string) {
	switch {
	case slices.Contains(f.skip, path):
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), path)
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for i := range v.NumField() {
			field := v.Type().Field(i)
			fieldPath := path
			if !field.Anonymous {
				fieldPath = strings.TrimPrefix(path+"."+field.Name, ".")
			}
			f.fill(v.Field(i), fieldPath)
		}
	default:
		if slices.Contains(f.paths, path) {
			panic("two fields have the path " + path)
		}
		f.paths = append(f.paths, path)
		n := 2 * len(f.paths)
		if path == f.alter {
			n++
		}
		v.Set(sampleValue(v.Type(), n))
	}
}

// sampleValue returns a different value of a type for each n. Booleans alternate, and are true for an even n.
func sampleValue(typ reflect.Type, n int) reflect.Value {
	switch typ {
	case reflect.TypeFor[time.Time]():
		return reflect.ValueOf(time.UnixMilli(1_700_000_000_000 + int64(n)))
	case reflect.TypeFor[time.Duration]():
		return reflect.ValueOf(time.Duration(n) * time.Millisecond)
	case reflect.TypeFor[json.RawMessage]():
		return reflect.ValueOf(json.RawMessage(fmt.Sprintf(`{"n":%d}`, n)))
	}
	v := reflect.New(typ).Elem()
	switch typ.Kind() {
	case reflect.String:
		v.SetString(fmt.Sprint("text ", n))
	case reflect.Bool:
		v.SetBool(n%2 == 0)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(n))
	case reflect.Uint8:
		v.SetUint(uint64(n))
	case reflect.Float64:
		v.SetFloat(float64(n) + 0.5)
	case reflect.Slice:
		v = reflect.Append(v, sampleValue(typ.Elem(), n))
	case reflect.Map:
		v = reflect.MakeMap(typ)
		v.SetMapIndex(sampleValue(typ.Key(), 0), sampleValue(typ.Elem(), n))
	case reflect.Struct:
		for i := range typ.NumField() {
			v.Field(i).Set(sampleValue(typ.Field(i).Type, n))
		}
	default:
		panic("sampleValue has no case for " + typ.String())
	}
	return v
}
