"""What the command line and the app share: the commands, and one way to run or to type each."""
