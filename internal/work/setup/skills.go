package setup

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"sluice/internal/run/agent"
)

//go:embed skills
var skillSources embed.FS

// renderSkills returns the files that teach a chat agent to use Sluice, by their names in the project.
func renderSkills() map[string]string {
	files := agent.InstructionFiles()
	files["AGENTS.md"] = skillSource("skills/instructions.md")
	sources, _ := fs.Glob(skillSources, "skills/sluice-*.md") // the pattern is sound
	for _, source := range sources {
		// Every skill opens with the rules, since a project may have an AGENTS.md of its own.
		text := strings.Replace(skillSource(source), "\n---\n", "\n---\n"+skillSource("skills/rules.md")+"\n", 1)
		for _, folder := range agent.SkillFolders() {
			files[path.Join(folder, strings.TrimSuffix(path.Base(source), ".md"), "SKILL.md")] = text
		}
	}
	return files
}

func skillSource(name string) string {
	content, _ := skillSources.ReadFile(name) // it is embedded
	return string(content)
}

// skillFolder returns the agent's folder in which a file is one of Sluice's skills, or "".
func skillFolder(name string) string {
	for _, folder := range agent.SkillFolders() {
		if matches, _ := path.Match(folder+"/sluice-*/SKILL.md", name); matches {
			return folder
		}
	}
	return ""
}
