// Package installtest installs Sluice as a user would, and has the installed program do its main job.
package installtest
