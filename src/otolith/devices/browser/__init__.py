"""The app in a browser. Python stays the authority: the page draws the scene and reports input.

site (its own thread)  ->  link  ->  senses  ->  Inputs
site                   <-  link  <-  feed    <-  the scene and the View
"""

from otolith.devices.browser.device import Browser
from otolith.devices.browser.link import Visitor

__all__ = ["Browser", "Visitor"]
