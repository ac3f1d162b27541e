from fastinv.cli import main

main()
