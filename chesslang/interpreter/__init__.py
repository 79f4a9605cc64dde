"""The interpreter, which executes instructions on a board and gives game trees and problems."""
