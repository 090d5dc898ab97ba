//go:build !windows

package cli

import "crfx/internal/say"

// systemLanguage is the language where no locale variable is set.
func systemLanguage() say.Lang { return say.English }
