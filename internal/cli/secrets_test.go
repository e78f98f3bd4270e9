package cli

import (
	"strings"
	"testing"

	"example.com/steer/internal/secret"
	"example.com/steer/internal/secret/secrettest"
	"example.com/steer/internal/testenv"
)

func TestErrorsDoNotRepeatASecret(t *testing.T) {
	home, token := testenv.Home(t), secrettest.GitHubToken()
	testenv.Write(t, home, map[string]string{"c.toml": "disable = ['" + token + "']"})
	t.Chdir(home)
	for _, line := range []string{
		"@", "allow @", "rules @", "version @", "check --host @ ls", "log --since @", "log --host @",
		"validate --config c.toml", "validate --json --config c.toml", "rules --config c.toml",
	} {
		var out strings.Builder
		Main(strings.Fields(strings.ReplaceAll(line, "@", token)), strings.NewReader(""), &out, &out)
		if strings.Contains(out.String(), token) || !strings.Contains(out.String(), secret.Mark) {
			t.Errorf("steer %s: %s", line, out.String())
		}
	}
}
