from sqlmine.cli import main

main()
