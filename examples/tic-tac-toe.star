# Tic-tac-toe: turns with nothing hidden. The board is a string, row by row; squares count from 1.
players = ["X", "O"]

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

def start(p):
    return go("." * 9)

def turn(p, board):
    return board.count("X") - board.count("O")

def actions(p, board, player):
    return [i + 1 for i in range(9) if board[i] == "."]

def step(p, board, square):
    mark = players[turn(p, board)]
    board = board[:square - 1] + mark + board[square:]
    for a, b, c in LINES:
        if board[a] == mark and board[b] == mark and board[c] == mark:
            return end(1 if mark == "X" else -1)
    return go(board) if "." in board else end(0)
