" :compiler chartlint, then :make %:S or :make path/to/chart
if exists('current_compiler')
  finish
endif
let current_compiler = 'chartlint'

CompilerSet makeprg=chartlint\ --format\ line
CompilerSet errorformat=%f:%l:%c:\ %t%*[a-z]:\ %m
