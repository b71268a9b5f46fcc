package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Agent says who answers a call: a natively driven agent or any command, with which model.
type Agent struct {
	Use     string `toml:"use" json:"use,omitempty"`
	Command string `toml:"command" json:"command,omitempty"`
	Model   string `toml:"model" json:"model,omitempty"`
	Effort  string `toml:"effort" json:"effort,omitempty"`
	Tier    Tier   `toml:"tier" json:"tier,omitempty"`
}

// Agents is the [agent] table: one agent for all, and what differs by role.
type Agents struct {
	Agent
	// Sticky keeps one builder's session across tasks that follow each other.
	Sticky bool `toml:"sticky"`
	// Second is another agent, to review the work of one from its own model family.
	Second   Agent      `toml:"second"`
	Builder  RoleAgents `toml:"builder"`
	Reviewer RoleAgents `toml:"reviewer"`
	Tester   RoleAgents `toml:"tester"`
	Planner  RoleAgents `toml:"planner"`
}

// RoleAgents is one role's agent, and what differs by color.
type RoleAgents struct {
	Agent
	Green  Agent `toml:"green"`
	Yellow Agent `toml:"yellow"`
	Red    Agent `toml:"red"`
}

// Tier is a class of model.
type Tier string

// Tiers, from the cheapest up.
const (
	Fast     Tier = "fast"
	Standard Tier = "standard"
	Capable  Tier = "capable"
)

// Tiers says what each tier stands for, where the defaults do not suit.
type Tiers struct {
	Fast     Agent `toml:"fast"`
	Standard Agent `toml:"standard"`
	Capable  Agent `toml:"capable"`
}

func (a Agents) byRole() map[string]RoleAgents {
	return map[string]RoleAgents{"builder": a.Builder, "reviewer": a.Reviewer, "tester": a.Tester, "planner": a.Planner}
}

func (r RoleAgents) byColor() map[string]Agent {
	return map[string]Agent{"green": r.Green, "yellow": r.Yellow, "red": r.Red}
}

func (t Tiers) byName() map[Tier]Agent {
	return map[Tier]Agent{Fast: t.Fast, Standard: t.Standard, Capable: t.Capable}
}

// over returns a with what a narrower table says. Another agent does not inherit the model.
func (a Agent) over(narrower Agent) Agent {
	if narrower.Command != "" || narrower.Use != "" && narrower.Use != a.Use {
		a = Agent{Use: narrower.Use, Command: narrower.Command, Tier: a.Tier}
	}
	a.Model, a.Effort = cmp.Or(narrower.Model, a.Model), cmp.Or(narrower.Effort, a.Effort)
	return a
}

// AgentFor returns who plays a role on a change of a color, with its model named. The narrowest
// table wins: [agent.ROLE.COLOR], [agent.ROLE], [agent].
func (s *Settings) AgentFor(role, color string) Agent {
	ofRole := s.Agent.byRole()[role]
	layers := []Agent{s.Agent.Agent, ofRole.Agent, ofRole.byColor()[color]}
	// The tier takes effect at the table that names it, in place of a model that a wider one named.
	tier, at := Standard, 0
	if color == "red" {
		tier = Capable
	}
	for i, layer := range layers {
		if layer.Tier != "" {
			tier, at = layer.Tier, i
		}
	}
	agent := s.resolve(layers, tier, at)
	namesOwn := layers[1].Model != "" || layers[2].Model != ""
	if role == "reviewer" && !namesOwn && (tier == Fast || s.isFast(agent)) {
		if tier == Fast {
			tier = Standard
		}
		return s.resolve(layers, tier, max(at, 1))
	}
	return agent
}

func (s *Settings) resolve(layers []Agent, tier Tier, at int) Agent {
	var agent Agent
	ofTier := s.Tiers.byName()[tier]
	for i, layer := range layers {
		if i == at {
			wider := agent.over(Agent{Use: layer.Use, Command: layer.Command})
			agent = wider.over(ofTier)
			if ofTier.Model == "" && defaultModels(agent.Use) != nil {
				agent.Model = ""
			}
			// Only [agent] yields its choice of program to a tier: it is the default of all.
			if i == 0 && (agent.Use != wider.Use || agent.Command != wider.Command) {
				continue
			}
		}
		agent = agent.over(layer)
	}
	agent.Tier, agent.Model = tier, cmp.Or(agent.Model, defaultModels(agent.Use)[tier])
	return agent
}

func (s *Settings) isFast(agent Agent) bool {
	words := strings.FieldsFunc(agent.Model, func(r rune) bool { return r == '-' || r == '/' })
	isSmall := func(word string) bool { return slices.Contains([]string{"haiku", "mini", "nano", "lite"}, word) }
	return agent.Model != "" && agent.Model == s.Tiers.Fast.Model ||
		slices.ContainsFunc(words, isSmall) ||
		agent.Model != "" && agent.Model == defaultModels(agent.Use)[Fast]
}

// AgentsInUse returns every agent that a run may call, by the table to correct if it cannot be.
func (s *Settings) AgentsInUse() map[string]Agent {
	agents := map[string]Agent{}
	for _, role := range []string{"builder", "reviewer", "planner", "tester"} {
		for _, color := range []string{"yellow", "green", "red"} {
			agent, key := s.AgentFor(role, color), "agent"
			if role == "reviewer" {
				agent = s.ReviewerOf(s.AgentFor("builder", color), color)
			}
			if slices.Contains(slices.Collect(maps.Values(agents)), agent) {
				continue
			}
			if _, taken := agents[key]; taken {
				key = "agent." + role + "." + color
			}
			agents[key] = agent
		}
	}
	return agents
}

// AgentTables returns every table that may name an agent, by its key.
func (s *Settings) AgentTables() map[string]Agent {
	tables := map[string]Agent{"agent": s.Agent.Agent, "agent.second": s.Agent.Second}
	for role, ofRole := range s.Agent.byRole() {
		tables["agent."+role] = ofRole.Agent
		for color, agent := range ofRole.byColor() {
			tables["agent."+role+"."+color] = agent
		}
	}
	for tier, agent := range s.Tiers.byName() {
		tables["tiers."+string(tier)] = agent
	}
	return tables
}
