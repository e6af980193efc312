# Usage: zsh -f complete.zsh FOLDER WORDS
# Types WORDS and a tab into an interactive zsh that has FOLDER's completions, and prints the line.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e"
zpty -w shell 'save() { print -r -- $BUFFER >line; exit }; zle -N save; bindkey "^B" save; echo REA""DY'
zpty -r shell output '*READY*'
zpty -w -n shell "$2"$'\t\C-b'
zpty -r shell >/dev/null
cat line
