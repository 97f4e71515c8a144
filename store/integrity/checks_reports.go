package integrity

import "surtido/store/internal/rollup"

var reportChecks = []check{
	{"the reports' rollups equal the history folded into them", rollup.Differing},
	query("the rollups have their position", `SELECT 'rollup_position' WHERE NOT EXISTS (SELECT FROM rollup_position)`),
}
