from ._clusters import *
from ._kmedians import *
from ._reading import *
from ._search import *
from ._strings import *
