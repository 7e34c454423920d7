package config

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/task"
)

// programFields returns the keys that describe a program to run. Profiles and receivers both have them.
func programFields(program *task.Program, home Home) fields {
	return fields{
		"command":  commandLine(&program.Command, home),
		"env":      envVars(&program.Env),
		"pass_env": stringList(&program.PassEnv),
		"secrets":  stringList(&program.Secrets),
	}
}

// decodeReceiver decodes a receiver, which is a program with no other settings.
func decodeReceiver(key string, node *yaml.Node, home Home) (task.Program, error) {
	var program task.Program
	decode := section(programFields(&program, home))
	if err := decode(key, node); err != nil {
		return task.Program{}, err
	}
	if err := requireCommand(key, node, program); err != nil {
		return task.Program{}, err
	}
	return program, nil
}

func requireCommand(key string, node *yaml.Node, program task.Program) error {
	if len(program.Command) == 0 {
		return errorAt(node, "%s needs a command, such as command: [./my-script, --verbose]", key)
	}
	return nil
}

// commandLine decodes a program and its arguments. It resolves a relative path to the program against home.
func commandLine(into *[]string, home Home) decoder {
	return func(key string, node *yaml.Node) error {
		args, err := listItems(key, node)
		if err != nil {
			return err
		}
		if len(args) == 0 || args[0] == "" {
			return errorAt(node, "%s must start with a program", key)
		}
		// A name without a slash is looked up on PATH, and a {placeholder} is filled in at launch.
		program := args[0]
		if strings.Contains(program, "/") && !filepath.IsAbs(program) && !strings.HasPrefix(program, "{") {
			args[0] = home.path(program)
		}
		*into = args
		return nil
	}
}

// envVars decodes environment variables. Unlike all other keys, their names are case-sensitive.
func envVars(into *map[string]string) decoder {
	keepCase := func(name string) string { return name }
	return func(key string, node *yaml.Node) error {
		*into = map[string]string{}
		return forEachPair(key, node, keepCase, func(keyNode, valueNode *yaml.Node) error {
			name := keyNode.Value
			if name == "" || strings.ContainsAny(name, "=\x00") {
				return errorAt(keyNode, "%s: %q cannot be the name of a variable", key, name)
			}
			value, err := scalarText(key+"."+name, valueNode)
			if err != nil {
				return err
			}
			(*into)[name] = value
			return nil
		})
	}
}
