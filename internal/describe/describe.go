// Package describe words what the command line and the web page both show, so that they agree.
package describe
