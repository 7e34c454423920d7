package config

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/task"
)

// programFields returns the keys that describe a program to run. Profiles and receivers both have them.
func programFields(program *task.Program, home Home) fields {
	return fields{
		"command": commandLine(&program.Command, home).
			doc("The program and its arguments. It is run directly, without a shell."),
		"env": envVars(&program.Env).
			doc("Environment variables to set for the program."),
		"pass_env": stringList(&program.PassEnv).
			doc("Variables to pass on from the server's environment: names, or prefixes that end in *."),
		"secrets": variableList(&program.Secrets.Always, &program.Secrets.Never).
			doc("Additional variables whose values are masked."),
		"not_secrets": variableList(&program.Secrets.Never, &program.Secrets.Always).
			doc("Variables that look secret but are not, such as SORT_KEY. Their values are not masked."),
	}
}

// variableList decodes secrets or not_secrets. No variable may be in the other list as well.
func variableList(into, other *[]string) decoder {
	return stringList(into).then(func(key string, node *yaml.Node) error {
		for _, name := range *into {
			if slices.Contains(*other, name) {
				return errorAt(node, "%s: %s cannot be in both secrets and not_secrets", key, name)
			}
		}
		return nil
	})
}

// receiverSection decodes a receiver, which is a program with no other settings.
func receiverSection(program *task.Program, home Home) decoder {
	return section(programFields(program, home)).requires("command").then(func(key string, node *yaml.Node) error {
		return requireCommand(key, node, *program)
	})
}

func requireCommand(key string, node *yaml.Node, program task.Program) error {
	if len(program.Command) == 0 {
		return errorAt(node, "%s needs a command, such as command: [./my-script, --verbose]", key)
	}
	return nil
}

// commandLine decodes a program and its arguments. It resolves a relative path to the program against home.
func commandLine(into *[]string, home Home) decoder {
	return stringList(into).then(func(key string, node *yaml.Node) error {
		args := *into
		if len(args) == 0 || args[0] == "" {
			return errorAt(node, "%s must start with a program", key)
		}
		for _, arg := range args {
			if arg != task.BodyCommand && strings.Contains(arg, task.BodyCommand) {
				return errorAt(node, "%s: %s stands for several arguments, so it must be an item of its own",
					key, task.BodyCommand)
			}
		}
		// A name without a slash is looked up on PATH, and a {placeholder} is filled in at launch.
		program := args[0]
		if strings.Contains(program, "/") && !filepath.IsAbs(program) && !strings.HasPrefix(program, "{") {
			args[0] = home.path(program)
		}
		return nil
	})
}

// envVars decodes environment variables. Unlike all other keys, their names are case-sensitive.
func envVars(into *map[string]string) decoder {
	decode := func(key string, node *yaml.Node) error {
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
	return decoder{decode, mappingOf(*orEmpty(anyScalar()))}
}
